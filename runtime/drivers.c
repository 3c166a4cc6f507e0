/* Picks the variant and the back end that run a call. A plug-in is loaded when it is first wanted. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "remote.h"

enum { CUDA, OPENMP, WORKER, MPI, BACKENDS };

static heddle_device devices[BACKENDS] = {{.name = "cuda", .use = PTHREAD_MUTEX_INITIALIZER},
                                          {.name = "openmp", .use = PTHREAD_MUTEX_INITIALIZER},
                                          {.name = "worker", .use = PTHREAD_MUTEX_INITIALIZER},
                                          {.name = "mpi", .use = PTHREAD_MUTEX_INITIALIZER}};

static bool any_driver;

bool heddle_any_driver(void) { return __atomic_load_n(&any_driver, __ATOMIC_ACQUIRE); }

static void open_worker(const heddle_codelet *codelet, heddle_driver *driver) {
  driver->why_not = "the program's own function takes other types";
  if (!codelet->original) return;
  heddle_plugin *plugin = heddle_new(sizeof *plugin);
  plugin->run = codelet->original;
  driver->plugin = plugin;
}

static void open_remote(const heddle_codelet *codelet, const heddle_variant *variant,
                        heddle_driver *driver) {
  static const heddle_bridge *bridge;
  static bool program_has_mpi;
  if (!bridge) {
    program_has_mpi = dlsym(RTLD_DEFAULT, "MPI_Init") != NULL;
    void *library = heddle_open("heddle-mpi.so", &driver->why_not);
    if (!library) return;
    bridge = dlsym(library, "heddle_remote");
  }
  char daemon[4096];
  if (!bridge || bridge->version != HEDDLE_REMOTE_VERSION) {
    driver->why_not = "a plug-in of another version";
  } else if (!heddle_find("heddle-daemon", daemon, sizeof daemon)) {
    driver->why_not = "no daemon";
  } else {
    pthread_mutex_lock(&driver->device->use);
    driver->why_not = bridge->connect(daemon, program_has_mpi);
    if (!driver->why_not) {
      driver->why_not = bridge->open(variant->name, codelet->signature, variant->origin,
                                     &driver->number, &driver->space);
    }
    pthread_mutex_unlock(&driver->device->use);
    driver->space += REMOTE_SPACE;
    driver->plugin = driver->why_not ? NULL : &bridge->plugin;
  }
}

static heddle_driver *driver_of(heddle_codelet *codelet, int index, int backend) {
  const heddle_variant *variant = &codelet->variants[index];
  heddle_driver *driver = &codelet->drivers[index * BACKENDS + backend];
  if (driver->device) return driver;
  driver->device = &devices[backend];
  if (backend == WORKER) {
    open_worker(codelet, driver);
  } else if (backend == MPI) {
    open_remote(codelet, variant, driver);
  } else {
    driver->space = backend == CUDA ? CUDA_SPACE : HOST_SPACE;
    driver->plugin = heddle_load(variant->name, driver->device->name, codelet->signature,
                                 variant->origin, &driver->number, &driver->why_not);
  }
  if (driver->plugin) __atomic_store_n(&any_driver, true, __ATOMIC_RELEASE);
  heddle_trace(codelet->label, "%s on %s: %s", variant->name, driver->device->name,
               driver->plugin ? "ready" : driver->why_not);
  return driver;
}

/* The first usable one of a list such as "cuda:openmp". */
static heddle_driver *first_of(heddle_codelet *codelet, int variant, const char *list,
                               const char **why_not) {
  for (const char *at = list; *at; at += *at == ':') {
    size_t length = strcspn(at, ":");
    for (int backend = 0; backend < BACKENDS; backend++) {
      const char *name = devices[backend].name;
      if (strlen(name) != length || strncmp(name, at, length) != 0) continue;
      heddle_driver *driver = driver_of(codelet, variant, backend);
      if (driver->plugin && !driver->broken) return driver;
      *why_not = driver->broken ? "a plug-in that failed" : driver->why_not;
    }
    at += length;
  }
  return NULL;
}

/* HEDDLE_TARGET, which takes the place of every variant's own list. */
static const char *forced_list(void) {
  static bool known;
  static char *list;
  if (!known) {
    const char *value = getenv("HEDDLE_TARGET");
    list = value && *value ? strdup(value) : NULL;
    known = true;
  }
  return list;
}

heddle_driver *heddle_choose(heddle_codelet *codelet, heddle_set variants, const char **why_not) {
  if (!codelet->drivers) {
    codelet->drivers = heddle_new((size_t)codelet->variant_count * BACKENDS * sizeof(heddle_driver));
  }
  const char *forced = forced_list();
  *why_not = variants ? "no such back end" : "a false condition";
  /* The host's threads stand in only after all variants have tried their own targets. */
  for (int round = 0; round < (forced ? 1 : 2); round++) {
    for (int at = 0; at < codelet->variant_count; at++) {
      if (!heddle_has(variants, at)) continue;
      const char *own = round ? "openmp" : codelet->variants[at].backends;
      heddle_driver *driver = first_of(codelet, at, forced ? forced : own, why_not);
      if (driver) return driver;
    }
  }
  __atomic_fetch_or(&codelet->hopeless, variants, __ATOMIC_RELEASE);
  return NULL;
}

int heddle_run(heddle_driver *driver, int count, const heddle_argument *arguments) {
  pthread_mutex_lock(&driver->device->use);
  int result = driver->plugin->run(driver->number, count, arguments);
  pthread_mutex_unlock(&driver->device->use);
  return result;
}
