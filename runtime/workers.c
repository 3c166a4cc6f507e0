/* The thread that runs a device's asynchronous calls. It never touches the program's memory. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

/* A codelet may have arrays on the stack. Only what is used of this takes memory. */
#define STACK_BYTES ((size_t)256 << 20)

struct heddle_job {
  const heddle_codelet *codelet;
  heddle_driver *driver;
  heddle_argument arguments[HEDDLE_MOST_PARAMETERS];
};

static int running;
/* Set in a thread that can't wait for the workers. */
static _Thread_local bool is_apart;

static void *work(void *own) {
  heddle_device *device = own;
  is_apart = true;
  pthread_mutex_lock(&heddle_lock);
  for (;;) {
    while (!device->job) pthread_cond_wait(&heddle_changed, &heddle_lock);
    struct heddle_job *job = device->job;
    const heddle_codelet *codelet = job->codelet;
    pthread_mutex_unlock(&heddle_lock);
    if (heddle_run(job->driver, codelet->parameter_count, job->arguments) != HEDDLE_DONE) {
      heddle_stop(codelet->label, "an asynchronous call failed on %s, which has the only copy of its inputs",
                  device->name);
    }
    for (int at = 0; at < codelet->parameter_count; at++) {
      if (!job->arguments[at].is_array) free(job->arguments[at].data);
    }
    pthread_mutex_lock(&heddle_lock);
    heddle_holdings *group = codelet->group->holdings;
    for (int at = 0; at < group->count; at++) group->buffers[at].writing = false;
    group->active = device->busy = false;
    device->job = NULL;
    free(job);
    running--;
    pthread_cond_broadcast(&heddle_changed);
  }
  return NULL;
}

/* The libraries of plug-ins must not shut down under a call. */
static void await_all(void) {
  if (is_apart) return;
  pthread_mutex_lock(&heddle_lock);
  while (running) pthread_cond_wait(&heddle_changed, &heddle_lock);
  pthread_mutex_unlock(&heddle_lock);
}

void heddle_forget_workers(void) { is_apart = true; }

bool heddle_has_worker(heddle_device *device) {
  pthread_attr_t attributes;
  if (device->has_worker || pthread_attr_init(&attributes) != 0) return device->has_worker;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  /* The program's signals are for its own threads. */
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  device->has_worker = atexit(await_all) == 0 && pthread_create(&thread, &attributes, work, device) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return device->has_worker;
}

void heddle_submit(const heddle_call *call, heddle_driver *driver, const heddle_argument *arguments) {
  struct heddle_job *job = heddle_new(sizeof *job);
  job->codelet = call->codelet;
  job->driver = driver;
  for (int at = 0; at < call->codelet->parameter_count; at++) {
    heddle_argument *own = &job->arguments[at];
    *own = arguments[at];
    if (!own->is_array) own->data = memcpy(heddle_new(own->bytes + 1), own->data, own->bytes);
  }
  driver->device->job = job;
  running++;
  pthread_cond_broadcast(&heddle_changed);
}
