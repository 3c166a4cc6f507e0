/* Preloaded into the serial program. For each millisecond of processor time, or each tick of the
   kernel if that is longer, it appends the call stack to the file HEDDLE_SAMPLES: a line
   "ADDRESS MODULE" for each frame, and then an empty one. It needs no privilege. */
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_FRAMES = 256, OWN_FRAMES = 2, DIGITS = 2 * sizeof(size_t), PERIOD_NS = 1000000 };

static char samples[PATH_MAX], program[PATH_MAX];

struct stack {
  size_t address, length;
  char text[16384];
};

/* Adds the frame at stack->address, if it is in this module. */
static int add_frame(struct dl_phdr_info *module, size_t size, void *data) {
  struct stack *stack = data;
  size_t offset = stack->address - module->dlpi_addr;
  const char *name = module->dlpi_name[0] ? module->dlpi_name : program;
  (void)size;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = module->dlpi_phdr + i;
    if (segment->p_type != PT_LOAD || offset - segment->p_vaddr >= segment->p_memsz) continue;
    if (stack->length + DIGITS + strlen(name) + 3 <= sizeof stack->text) {
      char *end = stack->text + stack->length;
      for (int digit = DIGITS - 1; digit >= 0; digit--)
        *end++ = "0123456789abcdef"[offset >> 4 * digit & 15];
      *end++ = ' ';
      end = stpcpy(end, name);
      *end++ = '\n';
      stack->length = end - stack->text;
    }
    return 1;
  }
  return 0;
}

static void sample(int signal) {
  int saved = errno;
  void *frames[MAX_FRAMES];
  int count = backtrace(frames, MAX_FRAMES);
  struct stack stack;
  (void)signal;
  stack.length = 0;
  for (int i = OWN_FRAMES; i < count; i++) {
    /* A caller's address is the one after its call, which may be another line's. */
    stack.address = (size_t)frames[i] - (i > OWN_FRAMES);
    dl_iterate_phdr(add_frame, &stack);
  }
  stack.text[stack.length++] = '\n';
  /* Opened each time, since the program may close or reuse any descriptor. */
  int file = open(samples, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file >= 0) {
    if (write(file, stack.text, stack.length) < 0) abort();
    close(file);
  }
  errno = saved;
}

/* Unlike setitimer's, this timer doesn't outlive exec, where its signal would be fatal. */
static void start_timer(void) {
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
  struct itimerspec period = {{0, PERIOD_NS}, {0, PERIOD_NS}};
  timer_t timer;
  if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0)
    timer_settime(timer, 0, &period, NULL);
}

__attribute__((constructor)) static void start(void) {
  const char *name = getenv("HEDDLE_SAMPLES");
  struct sigaction action = {.sa_handler = sample, .sa_flags = SA_RESTART};
  void *frame;
  if (!name || readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
  strncpy(samples, name, sizeof samples - 1);
  /* The first call loads the unwinder, which a signal handler may not do. */
  backtrace(&frame, 1);
  sigaction(SIGPROF, &action, NULL);
  pthread_atfork(NULL, NULL, start_timer);
  start_timer();
}
