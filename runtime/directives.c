/* The directives that stand alone. */
#include <errno.h>

#include "internal.h"

/* Takes the lock, and waits until no call uses the group. */
static heddle_holdings *enter(const heddle_codelet *codelet) {
  pthread_mutex_lock(&heddle_lock);
  heddle_holdings *group = heddle_holdings_of(codelet);
  while (group->active) pthread_cond_wait(&heddle_changed, &heddle_lock);
  return group;
}

static void leave(int own_errno) {
  pthread_mutex_unlock(&heddle_lock);
  errno = own_errno;
}

void heddle_acquire(heddle_codelet *codelet) {
  if (heddle_is_forked(codelet)) return;
  int own_errno = errno;
  const char *why_not = NULL;
  enter(codelet);
  for (int at = 0; at < codelet->variant_count; at++) {
    heddle_choose(codelet, (heddle_set)1 << at, &why_not);
  }
  leave(own_errno);
}

void heddle_announce(heddle_codelet *codelet, heddle_set arrays) {
  if (heddle_is_forked(codelet)) return;
  int own_errno = errno;
  heddle_holdings *group = enter(codelet);
  for (int at = 0; at < codelet->parameter_count; at++) {
    const heddle_parameter *parameter = &codelet->parameters[at];
    if (heddle_has(arrays, at) && !(parameter->traits & HEDDLE_CONSTANT)) {
      heddle_outdate(&group->buffers[parameter->buffer]);
    }
  }
  leave(own_errno);
}

void heddle_store(heddle_codelet *codelet, heddle_set arrays) {
  if (heddle_is_forked(codelet) || !heddle_any_driver()) return;
  int own_errno = errno;
  heddle_holdings *group = enter(codelet);
  for (int at = 0; at < codelet->parameter_count; at++) {
    if (heddle_has(arrays, at)) heddle_write_back(&group->buffers[codelet->parameters[at].buffer]);
  }
  for (int at = 0; at < group->count; at++) {
    if (group->buffers[at].owed) heddle_write_back(&group->buffers[at]);
  }
  leave(own_errno);
}

/* What this thread never stored is dropped, since the program may have freed those arrays. */
void heddle_release(heddle_codelet *codelet) {
  if (heddle_is_forked(codelet)) return;
  int own_errno = errno;
  heddle_holdings *group = enter(codelet);
  for (int at = 0; at < group->count; at++) {
    heddle_outdate(&group->buffers[at]);
    heddle_free(&group->buffers[at]);
    group->buffers[at].announced = false;
  }
  leave(own_errno);
}
