/* Between the run time, the bridge to MPI, and the daemon. Both ends must have the same byte order
   and sizes of types. */
#ifndef HEDDLE_REMOTE_H
#define HEDDLE_REMOTE_H

#include <stdint.h>

#include "heddle_plugin.h"

#define HEDDLE_REMOTE_VERSION 1

/* `connect` and `open` return why they failed, or null. The number that `open` gives takes the
   place of a device's in the calls of `plugin`. */
typedef struct {
  int version;
  const char *(*connect)(const char *daemon, int program_has_mpi);
  const char *(*open)(const char *variant, const char *signature, const char *origin, int *number,
                      int *space);
  heddle_plugin plugin;
} heddle_bridge;

enum { ASK_OPEN, ASK_ALLOCATE, ASK_RELEASE, ASK_UPLOAD, ASK_DOWNLOAD, ASK_RUN, ASK_STOP };

/* Any bytes follow a request. Each but ASK_STOP gets an answer, and the bytes of a download follow that. */
typedef struct {
  int32_t version, what, plugin, count;
  uint64_t address, bytes;
} heddle_request;

typedef struct {
  int32_t status, space;
  uint64_t value;
} heddle_answer;

#ifdef MPI_VERSION
/* MPI counts in `int`. Both return 0 if they work. */
enum { HEDDLE_PIECE = 1 << 30 };

static inline int heddle_put(MPI_Comm peer, const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += HEDDLE_PIECE) {
    int count = bytes - done < HEDDLE_PIECE ? (int)(bytes - done) : HEDDLE_PIECE;
    if (MPI_Send((const char *)data + done, count, MPI_BYTE, 0, 0, peer) != MPI_SUCCESS) return 1;
  }
  return 0;
}

static inline int heddle_get(MPI_Comm peer, void *data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += HEDDLE_PIECE) {
    int count = bytes - done < HEDDLE_PIECE ? (int)(bytes - done) : HEDDLE_PIECE;
    if (MPI_Recv((char *)data + done, count, MPI_BYTE, 0, 0, peer, MPI_STATUS_IGNORE) != MPI_SUCCESS) return 1;
  }
  return 0;
}
#endif

#endif
