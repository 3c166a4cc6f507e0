/* What a translated program calls. Only Heddle writes such calls. This comes before all of the
   user's text, so it includes no system header. */
#ifndef HEDDLE_CODELET_H
#define HEDDLE_CODELET_H

#include "heddle_plugin.h"

#define HEDDLE_CODELET_VERSION 1

#define HEDDLE_TEXT(x) #x
#define HEDDLE_ALIKE(a, b) (__builtin_strcmp(HEDDLE_TEXT(a), HEDDLE_TEXT(b)) == 0)

/* Bit i stands for parameter i, or for variant i. */
__extension__ typedef unsigned long long heddle_set;
__extension__ typedef long long heddle_index;

enum {
  HEDDLE_MOST_PARAMETERS = 64,
  /* A call needs the array's old values. */
  HEDDLE_NEEDED = 1,
  HEDDLE_WRITTEN = 2,
  /* It needs no `advancedload` to count as loaded, and a second one does nothing. */
  HEDDLE_CONSTANT = 4
};

/* The type of a converted array's elements is one of these, plus its bytes. */
enum { HEDDLE_SIGNED = 16, HEDDLE_UNSIGNED = 32, HEDDLE_FLOATING = 48 };

enum { HEDDLE_CALL, HEDDLE_CALL_LATER, HEDDLE_LOAD };

/* Codelets that share buffers. One that is in no group has one of its own. */
typedef struct heddle_group {
  int buffers;
  struct heddle_holdings *holdings;
} heddle_group;

typedef struct heddle_parameter {
  const char *name;
  /* Its place among its group's, or -1 for a value. */
  int buffer;
  int traits;
  /* Both are 0 unless it is converted. */
  int host_type, device_type;
} heddle_parameter;

typedef struct heddle_variant {
  /* The start of its plug-ins' names. */
  const char *name;
  const char *backends;
  const char *origin;
} heddle_variant;

typedef struct heddle_codelet {
  int version;
  const char *label, *signature;
  heddle_group *group;
  int parameter_count;
  const heddle_parameter *parameters;
  int variant_count;
  const heddle_variant *variants;
  /* Runs the program's own function, or is null. */
  int (*original)(int device, int count, const heddle_argument *arguments);
  /* The rest is the run time's: the variants that nothing can run, and what it has loaded. */
  heddle_set hopeless;
  struct heddle_driver *drivers;
} heddle_codelet;

/* The elements of an argument from `first` up to `end`. */
typedef struct heddle_span {
  __UINTPTR_TYPE__ base;
  __SIZE_TYPE__ unit;
  heddle_index first, end;
} heddle_span;

typedef struct heddle_call {
  heddle_codelet *codelet;
  const heddle_span *spans;
  int action;
  /* The arrays to load, or those that the call says are loaded. */
  heddle_set loaded;
  /* Those whose results stay on the device until a `delegatedstore`. */
  heddle_set kept;
  /* The variants whose condition holds. */
  heddle_set variants;
  /* Why the spans can't be trusted, or null. */
  const char *refusal;
  /* The rest is the run time's. */
  int listed;
  struct heddle_call *next;
} heddle_call;

/* Returns 0 if the caller must run the original function, and then call `heddle_finish`. */
int heddle_start(heddle_call *call);
void heddle_finish(heddle_call *call);

void heddle_acquire(heddle_codelet *codelet);
/* An `advancedload` that leaves the copying to the next call. */
void heddle_announce(heddle_codelet *codelet, heddle_set arrays);
/* Waits, and brings back what asynchronous calls owe, and the results in some more arrays. */
void heddle_store(heddle_codelet *codelet, heddle_set arrays);
void heddle_release(heddle_codelet *codelet);

/* A plug-in that is part of the program, for use where the path has no file of its name. */
typedef struct heddle_image {
  const char *name, *start, *end;
  struct heddle_image *next;
} heddle_image;

void heddle_embed(heddle_image *image);

static __inline__ void heddle_argue(heddle_span *span, const volatile void *base, __SIZE_TYPE__ unit,
                                    heddle_index count) {
  span->base = (__UINTPTR_TYPE__)base;
  span->unit = unit;
  span->first = 0;
  span->end = count;
}

static __inline__ void heddle_cover(heddle_span *span, heddle_index low, heddle_index high) {
  int empty = span->end <= span->first;
  if (high < low) return;
  if (empty || low < span->first) span->first = low;
  if (empty || high >= span->end) span->end = high + 1;
}

/* Whether a span lies in the first bytes of its array. */
static __inline__ int heddle_fits(const heddle_span *span, heddle_index bytes) {
  return span->end <= span->first ||
         (span->first >= 0 && span->unit && span->end <= bytes / (heddle_index)span->unit);
}

/* An annotated file has these too, under the same guards. */
#ifndef HEDDLE_MIN_H
#define HEDDLE_MIN_H
static __inline__ heddle_index heddle_min(heddle_index a, heddle_index b) { return a < b ? a : b; }
#endif
#ifndef HEDDLE_MAX_H
#define HEDDLE_MAX_H
static __inline__ heddle_index heddle_max(heddle_index a, heddle_index b) { return a > b ? a : b; }
#endif
#ifndef HEDDLE_FLOOR_H
#define HEDDLE_FLOOR_H
static __inline__ heddle_index heddle_floor(heddle_index a, heddle_index b) { return a / b - (a % b < 0); }
#endif
#ifndef HEDDLE_PICK_H
#define HEDDLE_PICK_H
static __inline__ heddle_index heddle_pick(int test, heddle_index a, heddle_index b) { return test ? a : b; }
#endif

#endif
