/* Carries out a callsite or an early load: on a device if it can, and else by leaving the host ready
   for the original function. Each function that may give up returns the reason, or null. */
#include <errno.h>

#include "internal.h"

pthread_mutex_t heddle_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t heddle_changed = PTHREAD_COND_INITIALIZER;

/* The calls that are at work in the program's own memory. */
static heddle_call *on_host;

static void list(heddle_call *call) {
  call->listed = true;
  call->next = on_host;
  on_host = call;
}

static void unlist(heddle_call *call) {
  heddle_call **at = &on_host;
  while (*at != call) at = &(*at)->next;
  *at = call->next;
  call->listed = false;
}

/* Whether one call writes where the other, which may be the same, has another argument. */
static bool clash(const heddle_call *one, const heddle_call *other) {
  for (int i = 0; i < one->codelet->parameter_count; i++) {
    for (int j = 0; j < other->codelet->parameter_count; j++) {
      if ((one != other || i < j) && (heddle_writes(one, i) || heddle_writes(other, j)) &&
          heddle_overlap(heddle_range_of(one, i), heddle_range_of(other, j))) {
        return true;
      }
    }
  }
  return false;
}

/* Threads may share an array in stripes, which a copy of its whole range would tear. */
static bool is_busy(const heddle_call *call, const heddle_driver *driver) {
  for (const heddle_call *other = on_host; other; other = other->next) {
    if (clash(call, other)) return true;
  }
  return call->codelet->group->holdings->active || driver->device->busy;
}

static bool converts(const heddle_codelet *codelet) {
  for (int at = 0; at < codelet->parameter_count; at++) {
    if (codelet->parameters[at].host_type) return true;
  }
  return false;
}

static bool touches(const heddle_call *call, int index) {
  bool wanted = call->action != HEDDLE_LOAD || heddle_has(call->loaded, index);
  return wanted && !heddle_is_empty(heddle_range_of(call, index));
}

static bool changes(const heddle_call *call, int index) {
  return touches(call, index) && heddle_writes(call, index);
}

static heddle_buffer *buffer_of(const heddle_call *call, int index) {
  return &call->codelet->group->holdings->buffers[call->codelet->parameters[index].buffer];
}

static void describe(const heddle_call *call, bool in_place, heddle_argument *arguments) {
  for (int at = 0; at < call->codelet->parameter_count; at++) {
    const heddle_parameter *parameter = &call->codelet->parameters[at];
    const heddle_span *span = &call->spans[at];
    heddle_range range = heddle_range_of(call, at);
    if (parameter->buffer < 0) {
      arguments[at] = (heddle_argument){(void *)span->base, span->unit, 0, false};
    } else if (!touches(call, at)) {
      arguments[at] = (heddle_argument){(void *)span->base, 0, 0, true};
    } else {
      const heddle_buffer *buffer = buffer_of(call, at);
      arguments[at] = (heddle_argument){
          in_place ? (char *)range.start
                   : buffer->memory + heddle_device_bytes(parameter, range.start - buffer->range.start),
          heddle_device_bytes(parameter, range.end - range.start),
          (ptrdiff_t)span->first * (ptrdiff_t)heddle_device_bytes(parameter, span->unit), true};
    }
  }
}

static void trace_choice(const heddle_call *call, const heddle_driver *driver, bool later) {
  heddle_trace(call->codelet->label, "%s on %s %d", later ? "starts" : "runs", driver->device->name,
               driver->number);
}

/* Threads that the caller waits for need no copies. */
static const char *run_in_place(heddle_call *call, heddle_driver *driver) {
  heddle_argument arguments[HEDDLE_MOST_PARAMETERS];
  heddle_settle(call, NULL);
  if (driver->device->busy) return "a busy device";
  describe(call, true, arguments);
  driver->device->busy = true;
  list(call);
  pthread_mutex_unlock(&heddle_lock);
  trace_choice(call, driver, false);
  int result = heddle_run(driver, call->codelet->parameter_count, arguments);
  if (result != HEDDLE_DONE && result != HEDDLE_DECLINED) {
    heddle_stop(call->codelet->label, "a call failed on %s, in the only copy of its arrays",
                driver->device->name);
  }
  pthread_mutex_lock(&heddle_lock);
  unlist(call);
  driver->device->busy = false;
  return result == HEDDLE_DONE ? NULL : "a plug-in that declined";
}

static void set_active(const heddle_call *call, heddle_driver *driver, bool active) {
  heddle_holdings *group = call->codelet->group->holdings;
  group->active = driver->device->busy = active;
  group->owner = pthread_self();
  for (int at = 0; at < call->codelet->parameter_count; at++) {
    if (changes(call, at)) buffer_of(call, at)->writing = active;
  }
  if (!active) pthread_cond_broadcast(&heddle_changed);
}

/* If it works, the group is active afterwards. */
static const char *send(heddle_call *call, heddle_driver *driver) {
  const heddle_codelet *codelet = call->codelet;
  heddle_settle(call, codelet->group->holdings);
  if (is_busy(call, driver)) return "a busy device";
  bool uploads[HEDDLE_MOST_PARAMETERS] = {false};
  for (int at = 0; at < codelet->parameter_count; at++) {
    if (touches(call, at) && !heddle_bind(call, at, driver, &uploads[at])) return "a full device";
  }
  set_active(call, driver, true);
  pthread_mutex_unlock(&heddle_lock);
  bool sent = true;
  for (int at = 0; sent && at < codelet->parameter_count; at++) {
    sent = !uploads[at] || heddle_upload(buffer_of(call, at));
  }
  pthread_mutex_lock(&heddle_lock);
  for (int at = 0; sent && at < codelet->parameter_count; at++) {
    if (uploads[at]) buffer_of(call, at)->current = true;
  }
  if (!sent) set_active(call, driver, false);
  return sent ? NULL : "a failed upload";
}

/* Notes that the device has a call's results, or will have. */
static void note_results(const heddle_call *call) {
  for (int at = 0; at < call->codelet->parameter_count; at++) {
    if (!changes(call, at)) continue;
    heddle_buffer *buffer = buffer_of(call, at);
    heddle_range range = heddle_range_of(call, at);
    if (range.end - range.start > buffer->dirty.end - buffer->dirty.start) buffer->dirty = range;
    buffer->current = true;
    buffer->writer = pthread_self();
    buffer->owed = buffer->owed || !heddle_has(call->kept, at);
  }
}

static const char *recover(const heddle_call *call, heddle_driver *driver, int result) {
  if (result == HEDDLE_DECLINED) return "a plug-in that declined";
  for (int at = 0; at < call->codelet->parameter_count; at++) {
    if (!changes(call, at)) continue;
    heddle_buffer *buffer = buffer_of(call, at);
    if (!heddle_is_empty(buffer->dirty)) {
      heddle_stop(call->codelet->label, "a call failed on %s, which has the only current copy of `%s`",
                  driver->device->name, buffer->parameter->name);
    }
    buffer->current = false;
  }
  driver->broken = true;
  return "a plug-in that failed";
}

static const char *run_on_copies(heddle_call *call, heddle_driver *driver, bool later) {
  const char *why_not = send(call, driver);
  if (why_not) return why_not;
  int count = call->codelet->parameter_count;
  heddle_argument arguments[HEDDLE_MOST_PARAMETERS];
  describe(call, false, arguments);
  trace_choice(call, driver, later);
  if (later) {
    note_results(call);
    heddle_submit(call, driver, arguments);
    return NULL;
  }
  pthread_mutex_unlock(&heddle_lock);
  int result = heddle_run(driver, count, arguments);
  pthread_mutex_lock(&heddle_lock);
  if (result == HEDDLE_DONE) {
    note_results(call);
    for (int at = 0; at < count; at++) {
      if (touches(call, at) && buffer_of(call, at)->owed) heddle_write_back(buffer_of(call, at));
    }
  } else {
    why_not = recover(call, driver, result);
  }
  set_active(call, driver, false);
  return why_not;
}

static const char *run(heddle_call *call) {
  const char *why_not = call->refusal;
  heddle_driver *driver = why_not ? NULL : heddle_choose(call->codelet, call->variants, &why_not);
  if (!driver) return why_not;
  if (clash(call, call)) return "overlapping arguments";
  bool later = call->action == HEDDLE_CALL_LATER && heddle_has_worker(driver->device);
  return driver->space == HOST_SPACE && !later && !converts(call->codelet)
             ? run_in_place(call, driver)
             : run_on_copies(call, driver, later);
}

/* What isn't loaded now is loaded by the call that needs it. */
static void load(heddle_call *call) {
  heddle_codelet *codelet = call->codelet;
  const char *why_not = call->refusal;
  heddle_driver *driver = why_not ? NULL : heddle_choose(codelet, call->variants, &why_not);
  if (!driver || driver->space == HOST_SPACE) return;
  for (int at = 0; at < codelet->parameter_count; at++) {
    if (!(codelet->parameters[at].traits & HEDDLE_NEEDED)) call->loaded &= ~((heddle_set)1 << at);
  }
  why_not = send(call, driver);
  if (why_not) {
    heddle_trace(codelet->label, "leaves its load to the call: %s", why_not);
  } else {
    set_active(call, driver, false);
  }
}

int heddle_start(heddle_call *call) {
  heddle_codelet *codelet = call->codelet;
  bool loading = call->action == HEDDLE_LOAD;
  if (heddle_is_forked(codelet)) return loading;
  if (loading) heddle_announce(codelet, call->loaded);
  heddle_set hopeful = call->variants & ~__atomic_load_n(&codelet->hopeless, __ATOMIC_ACQUIRE);
  if (!hopeful && !heddle_any_driver() && !heddle_tracing()) return loading;
  int own_errno = errno;
  pthread_mutex_lock(&heddle_lock);
  const heddle_holdings *group = heddle_holdings_of(codelet);
  while (group->active && pthread_equal(group->owner, pthread_self())) {
    pthread_cond_wait(&heddle_changed, &heddle_lock);
  }
  const char *why_not = NULL;
  if (loading) {
    load(call);
  } else {
    why_not = run(call);
  }
  if (why_not) {
    heddle_trace(codelet->label, "runs the original: %s", why_not);
    heddle_settle(call, NULL);
    list(call);
  }
  pthread_mutex_unlock(&heddle_lock);
  errno = own_errno;
  return !why_not;
}

void heddle_finish(heddle_call *call) {
  if (!call->listed) return;
  pthread_mutex_lock(&heddle_lock);
  unlist(call);
  pthread_mutex_unlock(&heddle_lock);
}
