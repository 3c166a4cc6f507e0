/* What the files of the run time share.

   One lock guards all state. A thread drops it for transfers and kernels, and has marked the group
   active and the device busy before. Each device has a second lock around every call of a plug-in,
   whose holder never takes the first. */
#ifndef HEDDLE_INTERNAL_H
#define HEDDLE_INTERNAL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "heddle_codelet.h"

#pragma GCC visibility push(hidden)

/* Where memory is. That of the MPI daemon is REMOTE plus what it is there. */
enum { HOST_SPACE, CUDA_SPACE, REMOTE_SPACE };

typedef struct heddle_device {
  const char *name;
  pthread_mutex_t use;
  bool busy, has_worker;
  /* The asynchronous call that its worker is to run. */
  struct heddle_job *job;
} heddle_device;

/* One variant on one back end. It has either a plug-in or a reason, once it was tried. */
typedef struct heddle_driver {
  heddle_device *device;
  const heddle_plugin *plugin;
  const char *why_not;
  int number, space;
  bool broken;
} heddle_driver;

typedef struct {
  uintptr_t start, end;
} heddle_range;

/* The device's copy of a range of the host's memory. */
typedef struct {
  const heddle_codelet *codelet;
  const heddle_parameter *parameter;
  heddle_driver *driver;
  char *memory;
  size_t capacity;
  heddle_range range;
  /* The part of which the device has the only current copy, and the thread that made it so. */
  heddle_range dirty;
  pthread_t writer;
  bool current;
  /* The program has promised to tell of the host's changes. */
  bool announced;
  /* The next synchronization brings `dirty` back. */
  bool owed;
  /* A running call writes it. */
  bool writing;
} heddle_buffer;

typedef struct heddle_holdings {
  struct heddle_holdings *next;
  bool active;
  pthread_t owner;
  int count;
  heddle_buffer buffers[];
} heddle_holdings;

extern pthread_mutex_t heddle_lock;
extern pthread_cond_t heddle_changed;

static inline bool heddle_has(heddle_set set, int index) { return (set >> index & 1) != 0; }

static inline bool heddle_is_empty(heddle_range range) { return range.end <= range.start; }

static inline bool heddle_overlap(heddle_range one, heddle_range other) {
  return !heddle_is_empty(one) && !heddle_is_empty(other) && one.start < other.end &&
         other.start < one.end;
}

/* What a call touches of an array, which is anything if its spans can't be trusted. */
static inline heddle_range heddle_range_of(const heddle_call *call, int index) {
  const heddle_span *span = &call->spans[index];
  if (call->codelet->parameters[index].buffer < 0) return (heddle_range){0, 0};
  if (call->refusal) return (heddle_range){0, UINTPTR_MAX};
  if (!span->base || span->end <= span->first) return (heddle_range){0, 0};
  return (heddle_range){span->base + (uintptr_t)span->first * span->unit,
                        span->base + (uintptr_t)span->end * span->unit};
}

static inline bool heddle_writes(const heddle_call *call, int index) {
  return call->action != HEDDLE_LOAD &&
         (call->codelet->parameters[index].traits & HEDDLE_WRITTEN) != 0;
}

/* messages.c */
bool heddle_tracing(void);
__attribute__((format(printf, 2, 3))) void heddle_trace(const char *label, const char *format, ...);
__attribute__((format(printf, 2, 3), noreturn)) void heddle_stop(const char *label,
                                                                 const char *format, ...);
/* Zeroed, and for the run time's own small records. */
void *heddle_new(size_t bytes);

/* loader.c */
bool heddle_find(const char *name, char *path, size_t room);
void *heddle_open(const char *name, const char **why_not);
const heddle_plugin *heddle_load(const char *variant, const char *backend, const char *signature,
                                 const char *origin, int *device, const char **why_not);

/* drivers.c */
heddle_driver *heddle_choose(heddle_codelet *codelet, heddle_set variants, const char **why_not);
bool heddle_any_driver(void);
int heddle_run(heddle_driver *driver, int count, const heddle_argument *arguments);

/* transfers.c */
size_t heddle_device_bytes(const heddle_parameter *parameter, size_t host_bytes);
bool heddle_reserve(heddle_buffer *buffer, heddle_driver *driver, size_t bytes);
void heddle_free(heddle_buffer *buffer);
bool heddle_upload(const heddle_buffer *buffer);
void heddle_download(const heddle_buffer *buffer, heddle_range part);

/* buffers.c */
bool heddle_is_forked(const heddle_codelet *codelet);
heddle_holdings *heddle_holdings_of(const heddle_codelet *codelet);
void heddle_write_back(heddle_buffer *buffer);
void heddle_outdate(heddle_buffer *buffer);
void heddle_settle(const heddle_call *call, const heddle_holdings *own);
bool heddle_bind(const heddle_call *call, int index, heddle_driver *driver, bool *must_upload);

/* workers.c */
void heddle_forget_workers(void);
bool heddle_has_worker(heddle_device *device);
void heddle_submit(const heddle_call *call, heddle_driver *driver, const heddle_argument *arguments);

#pragma GCC visibility pop

#endif
