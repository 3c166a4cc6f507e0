/* heddle-mpi.so: starts a daemon for this process, and passes the calls of a plug-in on to it. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "remote.h"

static MPI_Comm peer;
static int connected;

/* Sends a request with some bytes, and waits for its answer. */
static heddle_answer ask(heddle_request request, const void *data, size_t bytes) {
  heddle_answer answer = {0};
  request.version = HEDDLE_REMOTE_VERSION;
  if (!connected || heddle_put(peer, &request, sizeof request) || heddle_put(peer, data, bytes) ||
      heddle_get(peer, &answer, sizeof answer)) {
    return (heddle_answer){.status = HEDDLE_FAILED};
  }
  return answer;
}

/* MPI_Finalize calls this first, whoever calls that. */
static int disconnect(__attribute__((unused)) MPI_Comm self, __attribute__((unused)) int key,
                      __attribute__((unused)) void *value, __attribute__((unused)) void *more) {
  heddle_request request = {.version = HEDDLE_REMOTE_VERSION, .what = ASK_STOP};
  connected = 0;
  heddle_put(peer, &request, sizeof request);
  return MPI_Comm_disconnect(&peer);
}

static void finalize(void) { MPI_Finalize(); }

static const char *spawn(const char *daemon) {
  MPI_Comm self = MPI_COMM_NULL;
  MPI_Info where = MPI_INFO_NULL;
  const char *host = getenv("HEDDLE_MPI_HOST");
  MPI_Comm_dup(MPI_COMM_SELF, &self);
  MPI_Comm_set_errhandler(self, MPI_ERRORS_RETURN);
  MPI_Info_create(&where);
  /* After a spawn that found no slot, Open MPI never ends. */
  MPI_Info_set(where, "map_by", "slot:OVERSUBSCRIBE");
  MPI_Info_set(where, "bind_to", "none");
  if (host) MPI_Info_set(where, "host", host);
  connected = MPI_Comm_spawn(daemon, MPI_ARGV_NULL, 1, where, 0, self, &peer, MPI_ERRCODES_IGNORE) ==
              MPI_SUCCESS;
  MPI_Info_free(&where);
  MPI_Comm_free(&self);
  if (!connected) return "no daemon";
  int key = 0;
  MPI_Comm_set_errhandler(peer, MPI_ERRORS_RETURN);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, disconnect, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  return NULL;
}

static const char *connect_once(const char *daemon, int program_has_mpi) {
  static int tried;
  if (tried) return connected ? NULL : "no daemon";
  tried = 1;
  if (access(daemon, X_OK) != 0) return "no daemon";
  int started = 0;
  int ended = 0;
  int level = MPI_THREAD_SINGLE;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (!started && !program_has_mpi) {
    if (!getenv("OMPI_COMM_WORLD_SIZE")) return "a program that mpirun didn't start";
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level) != MPI_SUCCESS) return "no daemon";
    atexit(finalize);
  } else if (started && !ended) {
    MPI_Query_thread(&level);
  }
  return level == MPI_THREAD_MULTIPLE ? spawn(daemon) : "MPI isn't running with MPI_THREAD_MULTIPLE";
}

static const char *open_plugin(const char *variant, const char *signature, const char *origin,
                               int *number, int *space) {
  size_t bytes = strlen(variant) + strlen(signature) + strlen(origin) + 3;
  char *texts = malloc(bytes);
  if (!texts) return "no memory";
  stpcpy(stpcpy(stpcpy(texts, variant) + 1, signature) + 1, origin);
  heddle_answer answer = ask((heddle_request){.what = ASK_OPEN, .bytes = bytes}, texts, bytes);
  free(texts);
  *number = (int)answer.value;
  *space = answer.space;
  return answer.status ? "the daemon has no plug-in for it" : NULL;
}

static void *allocate(int plugin, size_t bytes) {
  heddle_request request = {.what = ASK_ALLOCATE, .plugin = plugin, .bytes = bytes};
  return (void *)(uintptr_t)ask(request, NULL, 0).value;
}

static void release(int plugin, void *memory) {
  ask((heddle_request){.what = ASK_RELEASE, .plugin = plugin, .address = (uintptr_t)memory}, NULL, 0);
}

static int upload(int plugin, void *to, const void *from, size_t bytes) {
  heddle_request request = {.what = ASK_UPLOAD, .plugin = plugin, .address = (uintptr_t)to, .bytes = bytes};
  return ask(request, from, bytes).status;
}

static int download(int plugin, void *to, const void *from, size_t bytes) {
  heddle_request request = {.what = ASK_DOWNLOAD, .plugin = plugin, .address = (uintptr_t)from, .bytes = bytes};
  return ask(request, NULL, 0).status || heddle_get(peer, to, bytes);
}

/* The bytes of each value follow the arguments. */
static int run(int plugin, int count, const heddle_argument *arguments) {
  heddle_request request = {HEDDLE_REMOTE_VERSION, ASK_RUN, plugin, count, 0, 0};
  heddle_answer answer = {0};
  int failed = !connected || heddle_put(peer, &request, sizeof request) ||
               heddle_put(peer, arguments, (size_t)count * sizeof *arguments);
  for (int at = 0; at < count && !failed; at++) {
    failed = !arguments[at].is_array && heddle_put(peer, arguments[at].data, arguments[at].bytes);
  }
  return failed || heddle_get(peer, &answer, sizeof answer) ? HEDDLE_FAILED : answer.status;
}

__attribute__((visibility("default"))) const heddle_bridge heddle_remote = {
    HEDDLE_REMOTE_VERSION,
    connect_once,
    open_plugin,
    {HEDDLE_PLUGIN_VERSION, NULL, NULL, NULL, allocate, release, upload, download, run}};
