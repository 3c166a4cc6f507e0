/* Keeps the copies of all groups coherent with each other, and with what callsites do on the host.
   Only the program's directives tell of what its other code does. */
#include "internal.h"

static heddle_holdings *all_holdings;
static bool forked, lost;

/* A child has neither its parent's threads nor its devices. */
static void note_fork(void) {
  forked = true;
  heddle_forget_workers();
  for (const heddle_holdings *group = all_holdings; group; group = group->next) {
    for (int at = 0; at < group->count; at++) lost |= !heddle_is_empty(group->buffers[at].dirty);
  }
}

bool heddle_is_forked(const heddle_codelet *codelet) {
  if (lost) heddle_stop(codelet->label, "the process forked while a device had the only current copy of some data");
  return forked;
}

heddle_holdings *heddle_holdings_of(const heddle_codelet *codelet) {
  if (codelet->version != HEDDLE_CODELET_VERSION) {
    heddle_stop("codelets", "the program was translated for another version of this library");
  }
  heddle_group *group = codelet->group;
  if (!group->holdings) {
    if (!all_holdings && pthread_atfork(NULL, NULL, note_fork) != 0) heddle_stop("codelets", "out of memory");
    group->holdings = heddle_new(sizeof(heddle_holdings) + (size_t)group->buffers * sizeof(heddle_buffer));
    group->holdings->count = group->buffers;
    group->holdings->next = all_holdings;
    all_holdings = group->holdings;
  }
  return group->holdings;
}

void heddle_write_back(heddle_buffer *buffer) {
  if (!heddle_is_empty(buffer->dirty)) heddle_download(buffer, buffer->dirty);
  buffer->dirty = (heddle_range){0, 0};
  buffer->owed = false;
}

/* After an `advancedload` the host's values count, also over results that its thread never stored. */
void heddle_outdate(heddle_buffer *buffer) {
  if (!buffer->owed && pthread_equal(buffer->writer, pthread_self())) {
    buffer->dirty = (heddle_range){0, 0};
  }
  heddle_write_back(buffer);
  heddle_range none = {0, 0};
  buffer->range = none;
  buffer->current = false;
  buffer->announced = true;
}

/* Returns false if it must wait for another call first. */
static bool settle_one(const heddle_call *call, int index, const heddle_holdings *own) {
  heddle_range range = heddle_range_of(call, index);
  bool writes = heddle_writes(call, index);
  for (heddle_holdings *group = all_holdings; group; group = group->next) {
    for (int at = 0; at < group->count; at++) {
      heddle_buffer *buffer = &group->buffers[at];
      bool its_own = group == own && at == call->codelet->parameters[index].buffer;
      bool stale = buffer->writing || heddle_overlap(buffer->dirty, range);
      if (its_own || !heddle_overlap(buffer->range, range) || !(stale || writes)) continue;
      if (group->active) return false;
      heddle_write_back(buffer);
      if (writes) buffer->current = false;
    }
  }
  return true;
}

/* Makes the host's copy of a call's arrays current, and outdates the other copies of those that it
   writes. The call's own buffers in `own` are left to `heddle_bind`. */
void heddle_settle(const heddle_call *call, const heddle_holdings *own) {
  for (int at = 0; at < call->codelet->parameter_count;) {
    bool wanted = call->action != HEDDLE_LOAD || heddle_has(call->loaded, at);
    if (!wanted || settle_one(call, at, own)) {
      at++;
    } else {
      pthread_cond_wait(&heddle_changed, &heddle_lock);
      at = 0;
    }
  }
}

static bool holds(const heddle_buffer *buffer, const heddle_parameter *parameter, heddle_range range) {
  return buffer->range.start <= range.start && range.end <= buffer->range.end &&
         buffer->parameter->host_type == parameter->host_type &&
         buffer->parameter->device_type == parameter->device_type;
}

static bool covers(heddle_range outer, heddle_range inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/* Gives an array its buffer on a device. Returns false if there is no memory for it. */
bool heddle_bind(const heddle_call *call, int index, heddle_driver *driver, bool *must_upload) {
  const heddle_parameter *parameter = &call->codelet->parameters[index];
  heddle_buffer *buffer = &call->codelet->group->holdings->buffers[parameter->buffer];
  heddle_range range = heddle_range_of(call, index);
  bool same = holds(buffer, parameter, range);
  bool promised = buffer->announced || (parameter->traits & HEDDLE_CONSTANT);
  bool trusted = covers(buffer->dirty, range) || (promised && heddle_has(call->loaded, index));
  *must_upload = false;
  if (!(same && buffer->current && buffer->driver->space == driver->space && trusted)) {
    heddle_write_back(buffer);
    /* A promise is about the array that was loaded, or else the one that comes next. */
    if (!same && !heddle_is_empty(buffer->range)) buffer->announced = false;
    buffer->current = false;
    if (!heddle_reserve(buffer, driver, heddle_device_bytes(parameter, range.end - range.start))) {
      return false;
    }
    buffer->range = range;
    *must_upload = (parameter->traits & HEDDLE_NEEDED) != 0;
  } else if (heddle_writes(call, index) && !covers(buffer->dirty, range) && !covers(range, buffer->dirty)) {
    heddle_write_back(buffer);
  }
  buffer->codelet = call->codelet;
  buffer->parameter = parameter;
  return true;
}
