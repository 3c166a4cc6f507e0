/* What a traced function calls: at each access, and around each loop with the claims about it. */
#include <setjmp.h>

enum { READS = 1, WRITES = 2, ELEMENT = 4, FLOATING = 8 };
enum cover { PRIVATE, COMBINED };

void *trace_access(const void *at, long bytes, int how, const char *name);
void *trace_pointer(const void *at);
/* Memory of 64 elements that stands for a global, or for a block that a wrapper allocates. */
void *trace_object(int number);
void trace_set(const char *name, void *to, int value, long bytes);
void trace_move(const char *name, void *to, const char *source, const void *from, long bytes);
void trace_copy(const char *name, void *to, const char *source, const void *from, long bytes);
long trace_whole(const void *base, long size, long subscript);
long trace_subscript(long length, long subscript);
/* An inner loop that has no claims of its own, in a callee or a block copy, runs zero times. */
void trace_empty_loop(void);
void trace_enter(int number, int inner_loops, int annotated);
void trace_iterate(long counter);
void trace_leave(void);

void claim_conditions(int hold, int parallel);
void claim_premise(_Bool holds);
void claim_trapped(void);
void claim_cover(const char *name, enum cover cover);
void claim_range(const char *name, int how, const void *base, long size, __int128 low,
                 __int128 high);
void claim_unbounded(const char *name);
void claim_witness(const void *at, long writer, long other, int how);

/* While a claim is evaluated, a trap jumps here and doesn't discard the call. */
extern sigjmp_buf claim_exit;
extern volatile int claiming;

#define ACCESS(how, name, x) \
  (*(__typeof__(x) *)trace_access(&(x), sizeof(x), \
                                  (how) | _Generic(x, double: FLOATING, default: 0), name))
#define POINTER(p) ((__typeof__(p))trace_pointer(p))
#define WHOLE(p, subscript) trace_whole(p, sizeof *(p), subscript)
#define CLAIM(claim, trapped) \
  if (!sigsetjmp(claim_exit, 0)) { claiming = 1; claim; } else { trapped; } \
  claiming = 0;
#define min(x, y) ((x) < (y) ? (x) : (y))
#define max(x, y) ((x) > (y) ? (x) : (y))
#define floor(x, y) (((x) - ((x) % (y) + (y)) % (y)) / (y))
