/* The trace, and the last words of a program that can't go on. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

bool heddle_tracing(void) {
  static int known = -1;
  int tracing = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (tracing < 0) {
    const char *value = getenv("HEDDLE_TRACE");
    tracing = value && *value && strcmp(value, "0") != 0;
    __atomic_store_n(&known, tracing, __ATOMIC_RELAXED);
  }
  return tracing;
}

/* In one write, as other ranks may share the stream. */
__attribute__((format(printf, 2, 0))) static void say(const char *label, const char *format,
                                                      va_list values) {
  char text[1024];
  vsnprintf(text, sizeof text, format, values);
  fprintf(stderr, "heddle: %s: %s\n", label, text);
}

void heddle_trace(const char *label, const char *format, ...) {
  if (!heddle_tracing()) return;
  va_list values;
  va_start(values, format);
  say(label, format, values);
  va_end(values);
}

void heddle_stop(const char *label, const char *format, ...) {
  va_list values;
  va_start(values, format);
  say(label, format, values);
  va_end(values);
  abort();
}

void *heddle_new(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory) heddle_stop("codelets", "out of memory");
  return memory;
}
