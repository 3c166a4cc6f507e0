/* Finds plug-ins, and checks that they belong to the program. The MPI daemon uses this too. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

static heddle_image *images;

void heddle_embed(heddle_image *image) {
  image->next = __atomic_load_n(&images, __ATOMIC_ACQUIRE);
  while (!__atomic_compare_exchange_n(&images, &image->next, image, false, __ATOMIC_ACQ_REL,
                                      __ATOMIC_ACQUIRE)) {
  }
}

static bool is_in(const char *directory, size_t length, const char *between, const char *name,
                  char *path, size_t room) {
  int needed = snprintf(path, room, "%.*s/%s%s", (int)length, directory, between, name);
  return needed > 0 && (size_t)needed < room && access(path, F_OK) == 0;
}

bool heddle_find(const char *name, char *path, size_t room) {
  const char *list = secure_getenv("HEDDLE_PLUGINS");
  if (list) {
    for (const char *at = list; *at; at += *at == ':') {
      size_t length = strcspn(at, ":");
      if (length && is_in(at, length, "", name, path, room)) return true;
      at += length;
    }
    return false;
  }
  char program[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", program, sizeof program);
  const char *slash = length > 0 ? memrchr(program, '/', (size_t)length) : NULL;
  return slash && (is_in(program, (size_t)(slash - program), "codelets/", name, path, room) ||
                   is_in(program, (size_t)(slash - program), "", name, path, room));
}

/* The descriptor stays open, since `dlopen` tells libraries apart by their paths. */
static bool unpack(const char *name, char *path, size_t room) {
  const heddle_image *image = __atomic_load_n(&images, __ATOMIC_ACQUIRE);
  while (image && strcmp(image->name, name) != 0) image = image->next;
  int file = image ? memfd_create("plug-in", MFD_CLOEXEC) : -1;
  if (file < 0) return false;
  if (write(file, image->start, (size_t)(image->end - image->start)) != image->end - image->start) {
    close(file);
    return false;
  }
  snprintf(path, room, "/proc/self/fd/%d", file);
  return true;
}

/* `dlopen` dies of a file that was cut short. */
static bool is_whole(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  struct stat status;
  ElfW(Ehdr) head;
  bool whole = fstat(file, &status) == 0 && pread(file, &head, sizeof head, 0) == sizeof head;
  for (size_t at = 0; whole && at < head.e_phnum; at++) {
    ElfW(Phdr) part;
    whole = pread(file, &part, sizeof part, (off_t)(head.e_phoff + at * sizeof part)) == sizeof part &&
            part.p_offset + part.p_filesz <= (size_t)status.st_size;
  }
  close(file);
  return whole;
}

void *heddle_open(const char *name, const char **why_not) {
  char path[PATH_MAX];
  if (!heddle_find(name, path, sizeof path) && !unpack(name, path, sizeof path)) {
    *why_not = "no plug-in";
    return NULL;
  }
  bool whole = is_whole(path);
  void *library = whole ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
  if (library) {
    heddle_trace(name, "loaded from %s", path);
  } else {
    heddle_trace(name, "%s", whole ? dlerror() : "not a whole shared library");
    *why_not = "a broken plug-in";
  }
  return library;
}

static const char *fault_of(const heddle_plugin *plugin, bool on_host, const char *signature,
                            const char *origin) {
  if (!plugin) return "a broken plug-in";
  if (plugin->version != HEDDLE_PLUGIN_VERSION) return "a plug-in of another version";
  int given = !!plugin->allocate + !!plugin->release + !!plugin->upload + !!plugin->download;
  if (!plugin->signature || !plugin->run || given != (on_host ? 0 : 4)) return "a broken plug-in";
  if (strcmp(plugin->signature, signature) != 0) return "a plug-in for other parameters";
  return plugin->origin && strcmp(plugin->origin, origin) != 0 ? "a plug-in for other code" : NULL;
}

/* The number of this process among those of its job on this host. */
static long local_rank(void) {
  static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                      "SLURM_LOCALID"};
  for (size_t at = 0; at < sizeof names / sizeof *names; at++) {
    const char *value = getenv(names[at]);
    long rank = value ? strtol(value, NULL, 10) : -1;
    if (rank >= 0) return rank;
  }
  return 0;
}

const heddle_plugin *heddle_load(const char *variant, const char *backend, const char *signature,
                                 const char *origin, int *device, const char **why_not) {
  char name[PATH_MAX];
  snprintf(name, sizeof name, "%s.%s.so", variant, backend);
  void *library = heddle_open(name, why_not);
  if (!library) return NULL;
  const heddle_plugin *plugin = dlsym(library, "heddle_entry");
  *why_not = fault_of(plugin, strcmp(backend, "openmp") == 0, signature, origin);
  if (*why_not) return NULL;
  int count = plugin->count ? plugin->count() : 1;
  if (count <= 0) {
    *why_not = "no device";
    return NULL;
  }
  *device = (int)(local_rank() % count);
  return plugin;
}
