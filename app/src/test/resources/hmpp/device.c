/* Makes the generated plug-in for threads that HOST names into one for a device with memory of its
   own, which sanitizers can see. FAULT in the environment says what is wrong with it. */
#define heddle_entry host_entry
#include HOST
#undef heddle_entry

#include <stdlib.h>
#include <string.h>

__attribute__((weak)) void during_run(void);

static int is(const char *fault) { return getenv("FAULT") && strcmp(getenv("FAULT"), fault) == 0; }

static int count(void) { return is("absent") ? 0 : 2; }

static void *allocate(int device, size_t bytes) {
  return is("full") ? NULL : memset(malloc(bytes), 0x7b + device, bytes);
}

static void release(int device, void *memory) { (void)device, free(memory); }

static int upload(int device, void *to, const void *from, size_t bytes) {
  return (void)device, is("upload") || !memcpy(to, from, bytes);
}

static int download(int device, void *to, const void *from, size_t bytes) {
  return (void)device, is("download") || !memcpy(to, from, bytes);
}

static int run(int device, int total, const heddle_argument *arguments) {
  static int runs;
  if (during_run) during_run();
  if (is("declines")) return HEDDLE_DECLINED;
  host_entry.run(device, total, arguments);
  return is("fails") || (is("fails later") && runs++) ? HEDDLE_FAILED : HEDDLE_DONE;
}

__attribute__((visibility("default"))) heddle_plugin heddle_entry;

__attribute__((constructor)) static void describe(void) {
  heddle_entry = (heddle_plugin){HEDDLE_PLUGIN_VERSION + is("version"),
                                 is("signature") ? "int" : host_entry.signature,
                                 is("origin") ? "0" : host_entry.origin,
                                 count, allocate, release, upload, download, is("run") ? NULL : run};
}
