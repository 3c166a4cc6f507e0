/* heddle-daemon: runs the plug-ins of its own host for the process that spawned it. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "internal.h"
#include "remote.h"

enum { MOST_PLUGINS = 4096, POLLS = 20000 };

static MPI_Comm parent;
static heddle_driver drivers[MOST_PLUGINS];
static int driver_count;

static heddle_answer open_plugin(size_t bytes) {
  static const char *const backends[] = {[HOST_SPACE] = "openmp", [CUDA_SPACE] = "cuda"};
  char *variant = heddle_new(bytes + 3);
  heddle_get(parent, variant, bytes);
  const char *signature = variant + strlen(variant) + 1;
  const char *origin = signature + strlen(signature) + 1;
  heddle_answer answer = {.status = HEDDLE_FAILED};
  for (int space = CUDA_SPACE; answer.status && space >= 0 && driver_count < MOST_PLUGINS; space--) {
    heddle_driver *driver = &drivers[driver_count];
    driver->plugin = heddle_load(variant, backends[space], signature, origin, &driver->number, &driver->why_not);
    heddle_trace("daemon", "%s on %s: %s", variant, backends[space], driver->plugin ? "ready" : driver->why_not);
    if (driver->plugin) answer = (heddle_answer){0, space, (uint64_t)driver_count++};
  }
  free(variant);
  return answer;
}

static int upload(const heddle_driver *driver, void *to, size_t bytes) {
  if (!driver->plugin->upload) return heddle_get(parent, to, bytes);
  void *staged = heddle_new(bytes);
  int status = heddle_get(parent, staged, bytes) || driver->plugin->upload(driver->number, to, staged, bytes);
  free(staged);
  return status;
}

static void download(const heddle_driver *driver, const void *from, size_t bytes) {
  void *staged = driver->plugin->download ? heddle_new(bytes) : NULL;
  heddle_answer answer = {.status = staged && driver->plugin->download(driver->number, staged, from, bytes)};
  heddle_put(parent, &answer, sizeof answer);
  if (!answer.status) heddle_put(parent, staged ? staged : from, bytes);
  free(staged);
}

static int run(const heddle_driver *driver, int count) {
  heddle_argument arguments[HEDDLE_MOST_PARAMETERS] = {0};
  heddle_get(parent, arguments, (size_t)count * sizeof *arguments);
  void *values[HEDDLE_MOST_PARAMETERS] = {0};
  for (int at = 0; at < count; at++) {
    if (arguments[at].is_array) continue;
    arguments[at].data = values[at] = heddle_new(arguments[at].bytes + 1);
    heddle_get(parent, values[at], arguments[at].bytes);
  }
  int result = driver->plugin->run(driver->number, count, arguments);
  for (int at = 0; at < count; at++) free(values[at]);
  return result;
}

static void serve(const heddle_request *request) {
  const heddle_driver *driver = &drivers[request->plugin];
  const heddle_plugin *plugin = driver->plugin;
  void *address = (void *)(uintptr_t)request->address;
  heddle_answer answer = {0};
  switch (request->what) {
    case ASK_OPEN: answer = open_plugin(request->bytes); break;
    case ASK_ALLOCATE:
      answer.value = (uintptr_t)(plugin->allocate ? plugin->allocate(driver->number, request->bytes)
                                                  : malloc(request->bytes));
      break;
    case ASK_RELEASE: plugin->release ? plugin->release(driver->number, address) : free(address); break;
    case ASK_UPLOAD: answer.status = upload(driver, address, request->bytes); break;
    case ASK_DOWNLOAD: download(driver, address, request->bytes); return;
    default: answer.status = run(driver, request->count);
  }
  heddle_put(parent, &answer, sizeof answer);
}

/* A receive would spin for as long as the program works on the host. */
static void await_request(void) {
  int arrived = 0;
  for (long polls = 0; !arrived; polls++) {
    if (polls > POLLS) nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    MPI_Iprobe(0, 0, parent, &arrived, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_get_parent(&parent);
  if (parent == MPI_COMM_NULL) {
    fprintf(stderr, "heddle-daemon: a program with codelets starts this, under HEDDLE_TARGET=mpi\n");
    MPI_Finalize();
    return 2;
  }
  for (;;) {
    heddle_request request = {0};
    await_request();
    if (heddle_get(parent, &request, sizeof request) || request.version != HEDDLE_REMOTE_VERSION) {
      heddle_stop("daemon", "the program speaks another version");
    }
    if (request.what == ASK_STOP) break;
    serve(&request);
  }
  MPI_Comm_disconnect(&parent);
  return MPI_Finalize();
}
