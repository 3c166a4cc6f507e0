/*
 * Runs the original functions with every access traced, and holds Heddle's claims against that.
 *
 * A call that traps, leaves its memory, runs too long or computes an inexact double is discarded.
 * Any other prints "fault ID KIND TEXT" if it refutes a claim, and then "call ID ..." with its
 * results, the number of claims that it tested and the extents of its blocks.
 */
#include "trace.h"
#include "call.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { DEPTH = 8, CLAIMS = 32, CELLS = 1 << 17, MAX_STEPS = 12000, BELOW = 320, ABOVE = 960 };
enum { OBJECTS = 5, OBJECT_ELEMENTS = 64 };
enum { VERDICT, GUARD, BOUNDS, WITNESS, KINDS };
static const char *const kind_names[] = {"VERDICT", "GUARD", "BOUNDS", "WITNESS"};

/* So far apart that no stray subscript leads from one block into another. */
static const uintptr_t FIRST_ORIGIN = 1ul << 45, SPACING = 1ul << 41, REACH = 1 << 16;

/* The iterations, counted from 1, that touched one byte in one run of a loop. */
struct cell {
  const char *at, *written_as, *read_as;
  unsigned run;
  int writer, first_reader;
};

struct range {
  const char *name;
  int how, bounded;
  __int128 base, low, high;
};

/* One run of a loop. */
struct frame {
  int number, annotated, iteration, holds, independent, kind;
  unsigned run, inner_loops;
  unsigned long loops_run;
  long counter;
  int covers, ranges;
  struct { const char *name; enum cover cover; } cover[CLAIMS];
  struct range range[CLAIMS];
  struct { const char *at; long writer, other; int how, written, touched; } witness;
  char stray[160];
};

sigjmp_buf claim_exit;
volatile int claiming;
static sigjmp_buf call_exit;
static struct call call;
static struct frame frames[DEPTH];
static struct cell cells[DEPTH][CELLS];
static int depth, steps, shared_work, tested[KINDS];
static unsigned runs;
static char fault[320];
static const char *stack_top;
extern char etext, end;

static _Noreturn void discard(void) { siglongjmp(call_exit, 1); }

static void on_trap(int signal) {
  (void)signal;
  siglongjmp(claiming ? claim_exit : call_exit, 1);
}

static void refute(int kind, const struct frame *loop, const char *format, ...) {
  if (*fault)
    return;
  int length = sprintf(fault, "%s in loop %d, ", kind_names[kind], loop->number);
  va_list values;
  va_start(values, format);
  vsnprintf(fault + length, sizeof fault - length, format, values);
  va_end(values);
}

static char *origin_of(int block) { return (char *)(FIRST_ORIGIN + block * SPACING); }

static struct extent window_of(int block) {
  if (block >= POINTERS)
    return (struct extent){0, OBJECT_ELEMENTS * call.width};
  return (struct extent){-BELOW * width_of(&call, block), ABOVE * width_of(&call, block)};
}

static void widen(struct extent *extent, long low, long high) {
  *extent = extent->low > extent->high
                ? (struct extent){low, high}
                : (struct extent){min(extent->low, low), max(extent->high, high)};
}

/* Notes that the call needs some bytes. Declared arrays have their subscripts checked instead. */
static void touch(const char *at, long bytes) {
  if ((at >= &etext && at < &end) || (at < stack_top && at > (char *)__builtin_frame_address(0)))
    return;
  uintptr_t block = ((uintptr_t)at - FIRST_ORIGIN + SPACING / 2) / SPACING;
  if (block >= POINTERS + OBJECTS)
    discard();
  long low = at - origin_of(block), width = width_of(&call, block);
  if (low < window_of(block).low || low + bytes > window_of(block).high)
    discard();
  if (block < POINTERS)
    widen(&call.extent[block], low & -width, (low + bytes + width - 1) & -width);
}

static int is_covered(const struct frame *loop, const char *name, int flows) {
  for (int c = 0; c < loop->covers; c++)
    if (!strcmp(loop->cover[c].name, name) && (loop->cover[c].cover == COMBINED || !flows))
      return 1;
  return 0;
}

static void conflict(struct frame *loop, int earlier, const char *as, const char *name, int flows) {
  /* A private copy is no excuse where a value flows from one iteration to another. */
  if (!is_covered(loop, as, flows) || !is_covered(loop, name, flows))
    refute(loop->kind, loop, "iteration %d (through %s) and iteration %d (through %s) conflict",
           earlier - 1, as, loop->iteration - 1, name);
}

static void check_independence(struct frame *loop, const char *at, int how, const char *name) {
  struct cell *table = cells[loop - frames];
  uintptr_t slot = ((uintptr_t)at + ((uintptr_t)at >> 41) * 10007) % CELLS;
  while (table[slot].run == loop->run && table[slot].at != at)
    slot = (slot + 1) % CELLS;
  struct cell *cell = &table[slot];
  if (cell->run != loop->run)
    *cell = (struct cell){.at = at, .run = loop->run};
  if (cell->writer && cell->writer != loop->iteration)
    conflict(loop, cell->writer, cell->written_as, name, how & READS);
  if (how & WRITES && cell->first_reader && cell->first_reader != loop->iteration)
    conflict(loop, cell->first_reader, cell->read_as, name, 0);
  if (how & WRITES)
    cell->writer = loop->iteration, cell->written_as = name;
  if (how & READS && !cell->first_reader)
    cell->first_reader = loop->iteration, cell->read_as = name;
}

/* An access through a pointer of the loop's own may lie in the range of any name. */
static void check_bounds(struct frame *loop, const char *at, long bytes, int how,
                         const char *name) {
  int named = 0, inside = 0, inside_named = 0, use = how & (READS | WRITES);
  for (struct range *r = loop->range; r < loop->range + loop->ranges; r++) {
    __int128 offset = (uintptr_t)at - r->base;
    int fits = !r->bounded || (r->low <= offset && offset + bytes <= r->high && !(use & ~r->how));
    inside |= fits;
    if (!strcmp(r->name, name))
      named = 1, inside_named |= fits;
  }
  if (!*loop->stray && (named ? !inside_named : !inside))
    snprintf(loop->stray, sizeof loop->stray, "iteration %d %s through %s outside the bounds",
             loop->iteration - 1, how & WRITES ? "writes" : "reads", name);
}

static void check_witness(struct frame *loop, const char *at, long bytes, int how) {
  if (at <= loop->witness.at && loop->witness.at < at + bytes) {
    loop->witness.written |= loop->counter == loop->witness.writer && how & WRITES;
    loop->witness.touched |= loop->counter == loop->witness.other && how & loop->witness.how;
  }
}

void *trace_access(const void *address, long bytes, int how, const char *name) {
  const char *at = address;
  if (++steps > MAX_STEPS)
    discard();
  touch(at, bytes);
  /* Sums of small whole numbers are exact in any order. */
  if (how & FLOATING && how & READS && !(*(double *)at > -1e6 && *(double *)at < 1e6))
    discard();
  for (struct frame *loop = frames; loop < frames + depth; loop++) {
    if (!loop->iteration)
      continue;
    for (long byte = 0; loop->independent && byte < bytes; byte++)
      check_independence(loop, at + byte, how, name);
    if (loop->holds && loop->ranges && how & ELEMENT)
      check_bounds(loop, at, bytes, how, name);
    if (loop->witness.at)
      check_witness(loop, at, bytes, how);
  }
  return (void *)address;
}

void *trace_pointer(const void *at) {
  touch(at, 0);
  return (void *)at;
}

void *trace_object(int number) { return origin_of(POINTERS + number); }

void trace_empty_loop(void) {
  for (struct frame *loop = frames; loop < frames + depth; loop++)
    loop->ranges = 0;
}

static void span(const void *at, long bytes, int how, const char *name) {
  if (bytes < 0 || bytes > MAX_STEPS)
    discard();
  steps += bytes / call.width;
  if (bytes)
    trace_access(at, bytes, how | ELEMENT, name);
  else
    touch(at, 0), trace_empty_loop();
}

void trace_set(const char *name, void *to, int value, long bytes) {
  span(to, bytes, WRITES, name);
  memset(to, value, bytes);
}

void trace_move(const char *name, void *to, const char *source, const void *from, long bytes) {
  span(from, bytes, READS, source);
  span(to, bytes, WRITES, name);
  memmove(to, from, bytes);
}

void trace_copy(const char *name, void *to, const char *source, const void *from, long bytes) {
  if ((uintptr_t)to < (uintptr_t)from + bytes && (uintptr_t)from < (uintptr_t)to + bytes)
    discard();
  trace_move(name, to, source, from, bytes);
}

long trace_whole(const void *base, long size, long subscript) {
  touch((const char *)((uintptr_t)base + (uintptr_t)size * subscript), size);
  return subscript;
}

long trace_subscript(long length, long subscript) {
  if (subscript < 0 || subscript >= length)
    discard();
  return subscript;
}

void trace_enter(int number, int inner_loops, int annotated) {
  struct frame *loop = &frames[depth++];
  loop->number = number, loop->inner_loops = inner_loops, loop->annotated = annotated;
  loop->run = ++runs;
  loop->iteration = loop->holds = loop->independent = loop->covers = loop->ranges = 0;
  loop->loops_run = 0, loop->witness.at = NULL, *loop->stray = 0;
}

void trace_iterate(long counter) {
  struct frame *loop = &frames[depth - 1];
  if (++steps > MAX_STEPS)
    discard();
  loop->counter = counter;
  shared_work |= ++loop->iteration > 1 && loop->annotated;
  for (struct frame *outer = frames; outer < loop; outer++)
    outer->loops_run |= 1ul << loop->number;
}

void trace_leave(void) {
  struct frame *loop = &frames[--depth];
  if (loop->independent && loop->iteration > 1)
    tested[loop->kind]++;
  if (loop->holds && loop->ranges && loop->iteration &&
      (unsigned)__builtin_popcountl(loop->loops_run) == loop->inner_loops) {
    tested[BOUNDS]++;
    if (*loop->stray)
      refute(BOUNDS, loop, "%s", loop->stray);
  }
  if (loop->witness.at) {
    tested[WITNESS]++;
    if (!loop->witness.written || !loop->witness.touched)
      refute(WITNESS, loop, "the iteration with counter %ld doesn't do what the witness says",
             loop->witness.written ? loop->witness.other : loop->witness.writer);
  }
}

void claim_conditions(int hold, int parallel) {
  struct frame *loop = &frames[depth - 1];
  loop->holds = hold;
  loop->independent = hold && parallel;
  loop->kind = parallel == 1 ? VERDICT : GUARD;
}

void claim_premise(_Bool holds) { frames[depth - 1].holds &= holds; }

void claim_trapped(void) { refute(GUARD, &frames[depth - 1], "the conditions trap or overflow"); }

void claim_cover(const char *name, enum cover cover) {
  struct frame *loop = &frames[depth - 1];
  loop->cover[loop->covers].name = name;
  loop->cover[loop->covers++].cover = cover;
}

void claim_range(const char *name, int how, const void *base, long size, __int128 low,
                 __int128 high) {
  struct frame *loop = &frames[depth - 1];
  loop->range[loop->ranges++] =
      (struct range){name, how, 1, (uintptr_t)base, low * size, (high + 1) * size};
}

void claim_unbounded(const char *name) {
  struct frame *loop = &frames[depth - 1];
  loop->range[loop->ranges++] = (struct range){.name = name};
}

void claim_witness(const void *at, long writer, long other, int how) {
  struct frame *loop = &frames[depth - 1];
  loop->witness.at = at, loop->witness.how = how;
  loop->witness.writer = writer, loop->witness.other = other;
  loop->witness.written = loop->witness.touched = 0;
}

static void trace(void) {
  depth = steps = shared_work = *fault = 0;
  memset(tested, 0, sizeof tested);
  for (int p = 0; p < POINTERS; p++) {
    fill(&call, p, origin_of(p), window_of(p));
    call.extent[p] = (struct extent){1, 0};
    call.pointer[p] = origin_of(call.block[p]) + call.offset[p];
  }
  functions[call.function](&call);
  for (int p = 0; p < POINTERS; p++) {
    struct extent *extent = &call.extent[call.block[p]];
    long width = width_of(&call, call.block[p]);
    if (extent->low <= extent->high)
      widen(extent, call.offset[p] & -width, (call.offset[p] + width - 1) & -width);
  }
  for (int b = 0; b < POINTERS; b++)
    mix(&call, origin_of(b) + call.extent[b].low, call.extent[b].high - call.extent[b].low,
        width_of(&call, b));
  if (*fault)
    printf("fault %d %s\n", call.id, fault);
  printf("call %d %lx %d", call.id, call.hash, shared_work);
  for (int kind = 0; kind < KINDS; kind++)
    printf(" %d", tested[kind]);
  for (int b = 0; b < POINTERS; b++)
    printf(" %ld %ld", call.extent[b].low, call.extent[b].high);
  putchar('\n');
}

int main(int argc, char **argv) {
  if (argc != 2 || !freopen(argv[1], "r", stdin))
    return 2;
  stack_top = __builtin_frame_address(0);
  for (int b = 0; b < POINTERS + OBJECTS; b++)
    if (mmap(origin_of(b) - REACH, 2 * REACH, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
             -1, 0) != origin_of(b) - REACH)
      return 2;
  const int traps[] = {SIGILL, SIGTRAP, SIGFPE, SIGSEGV, SIGBUS};
  for (size_t t = 0; t < sizeof traps / sizeof *traps; t++)
    sigaction(traps[t], &(struct sigaction){.sa_handler = on_trap, .sa_flags = SA_NODEFER}, NULL);
  while (read_call(&call))
    if (!sigsetjmp(call_exit, 0))
      trace();
  return 0;
}
