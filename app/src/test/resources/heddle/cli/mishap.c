/*
 * Preloaded into Heddle and all that it starts. Once a process has written ROOM bytes to files whose
 * paths match the pattern FILES, the disk is full or, if SIGNAL is set, their group gets that.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int watched(int fd) {
  char link[32], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink(link, path, sizeof path - 1) > 0 && !fnmatch(getenv("FILES"), path, FNM_EXTMATCH);
}

ssize_t write(int fd, const void *bytes, size_t count) {
  static _Atomic size_t written;
  static _Atomic int sent;
  if (count == 0 || !watched(fd)) return syscall(SYS_write, fd, bytes, count);
  size_t room = strtoul(getenv("ROOM"), NULL, 10);
  if (written < room) {
    if (count > room - written) count = room - written;
    written += count;
  } else if (!getenv("SIGNAL")) {
    errno = ENOSPC;
    return -1;
  } else if (!sent++) {
    kill(0, atoi(getenv("SIGNAL")));
    /* A JVM that doesn't wait for this write has time to exit. */
    sleep(1);
  }
  return syscall(SYS_write, fd, bytes, count);
}
