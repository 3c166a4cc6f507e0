#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The most bytes that stay allocated for the next region. With 0, each array has an allocation of
   its own, in which compute-sanitizer sees every stray access. */
#ifndef HEDDLE_POOL
#define HEDDLE_POOL (1 << 28)
#endif

namespace heddle {

enum { copy_in = 1, copy_out = 2, pitched = 4, most_sections = 256, slots = 32, slot_bytes = 8192 };

/* Once kernels have run, the host may lack the data to go on with. */
inline void check(cudaError_t status, const char *what) {
  if (status != cudaSuccess) {
    fprintf(stderr, "heddle: %s failed: %s\n", what, cudaGetErrorString(status));
    abort();
  }
}

/* Before that, a failure only sends the loops to the host. */
inline bool worked(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

/* Some rows of an array. `block` is set in the first section of each allocation. */
struct section {
  const char *name;
  char *host, *device, *block;
  long long first;
  size_t rows, row_bytes, pitch;
  int way, depth;
  size_t bytes() const { return rows * row_bytes; }
  bool holds(const char *start, size_t length) const {
    return device && pitch == row_bytes && host <= start && start + length <= host + bytes();
  }
  cudaError_t copy(int direction) const {
    if (!(way & direction) || !bytes()) return cudaSuccess;
    if (pitch == row_bytes)
      return direction == copy_in ? cudaMemcpy(device, host, bytes(), cudaMemcpyHostToDevice)
                                  : cudaMemcpy(host, device, bytes(), cudaMemcpyDeviceToHost);
    return direction == copy_in
        ? cudaMemcpy2D(device, pitch, host, row_bytes, row_bytes, rows, cudaMemcpyHostToDevice)
        : cudaMemcpy2D(host, row_bytes, device, pitch, row_bytes, rows, cudaMemcpyDeviceToHost);
  }
};

/* What one host thread has on its device. Regions nest, and the first section is for totals. */
struct holdings {
  section all[most_sections];
  int count, depth, pool_device, processors;
  char *pool;
  size_t pool_bytes;
  double asked, begun;
  ~holdings() {
    if (pool) worked(cudaFree(pool));
  }
  int start_of(int level) const {
    int start = count;
    while (start > 0 && all[start - 1].depth >= level) start--;
    return start;
  }
  const section &named(const char *name) const {
    int at = count - 1;
    while (strcmp(all[at].name, name)) at--;
    return all[at];
  }
  char *find(const char *start, size_t length) const {
    for (int at = count - 1; at >= 0; at--)
      if (all[at].depth <= depth && all[at].holds(start, length))
        return all[at].device + (start - all[at].host);
    return nullptr;
  }
  void drop(int start) {
    for (; count > start; count--)
      if (all[count - 1].block && all[count - 1].block != pool)
        check(cudaFree(all[count - 1].block), "cudaFree");
  }
  char *allocate(size_t bytes, int device) {
    bool pooled = depth == 0 && bytes <= (size_t)HEDDLE_POOL;
    if (pooled && pool && bytes <= pool_bytes && device == pool_device) return pool;
    if (depth == 0 && pool) {
      check(cudaFree(pool), "cudaFree");
      pool = nullptr;
    }
    void *block = nullptr;
    if (!worked(cudaMalloc(&block, bytes))) return nullptr;
    if (pooled) pool = (char *)block, pool_bytes = bytes, pool_device = device;
    return (char *)block;
  }
};

inline holdings &held() {
  static thread_local holdings own;
  return own;
}

template <int> __global__ void nothing() {}

/* With HEDDLE_TRACE set, the time in milliseconds, and else 0. */
inline double traced_time() {
  static const bool tracing = getenv("HEDDLE_TRACE");
  timespec now = {};
  if (tracing) clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * now.tv_sec + 1e-6 * now.tv_nsec;
}

/* The same once the device has done all that it was given. */
inline double traced_end() { return traced_time() && worked(cudaStreamSynchronize(0)) ? traced_time() : 0; }

/* Whether there is a device, and this program has code for it. */
inline bool has_device(int *device) {
  static const bool found = [] {
    cudaFuncAttributes attributes;
    double start = traced_time();
    cudaError_t status = cudaFuncGetAttributes(&attributes, nothing<0>);
    if (start)
      fprintf(stderr, "heddle: %.3f ms for a context: %s\n", traced_time() - start, cudaGetErrorString(status));
    return worked(status);
  }();
  return found && worked(cudaGetDevice(device)) &&
         worked(cudaDeviceGetAttribute(&held().processors, cudaDevAttrMultiProcessorCount, *device));
}

/* Gives memory to the sections that have none. An array's element 0 starts a cache line. */
inline bool place(int start, int device) {
  holdings &own = held();
  auto lead = [](const section &each) { return (size_t)each.first * each.pitch % 256; };
  auto room = [&](const section &each) {
    size_t unit = HEDDLE_POOL ? 256 : 4;
    return each.device ? 0 : (lead(each) + each.rows * each.pitch + unit - 1) / unit * unit;
  };
  size_t rest = 0;
  for (int at = start; at < own.count; at++) rest += room(own.all[at]);
  char *next = nullptr;
  for (int at = start; at < own.count; at++) {
    section &each = own.all[at];
    size_t bytes = each.bytes() ? room(each) : 0;
    if (!bytes) continue;
    if (!next || !HEDDLE_POOL) next = each.block = own.allocate(HEDDLE_POOL ? rest : bytes, device);
    if (!next) return false;
    each.device = next + lead(each);
    next += bytes;
  }
  return true;
}

inline void trace(double computed) {
  holdings &own = held();
  size_t in = 0, out = 0;
  for (int at = 0; at < own.count; at++) {
    in += own.all[at].way & copy_in ? own.all[at].bytes() : 0;
    out += own.all[at].way & copy_out ? own.all[at].bytes() : 0;
  }
  fprintf(stderr, "heddle: %zu bytes in %.3f ms, kernels %.3f ms, %zu bytes out %.3f ms\n", in,
          own.begun - own.asked, computed - own.begun, out, traced_time() - computed);
}

/* Device memory in which a kernel leaves a value for the host. */
template <typename T> T *slot(int number) { return (T *)(held().all[0].device + number * slot_bytes); }

}  // namespace heddle

/* Each file with kernels has these, and the linker keeps one copy. */
#define HEDDLE_SHARED extern "C" __attribute__((weak))

HEDDLE_SHARED int heddle_map(const char *name, __UINTPTR_TYPE__ base, long long first,
                             long long count, size_t size, int way) {
  using namespace heddle;
  holdings &own = held();
  if (own.count == most_sections) return 1;
  if (own.count == 0) own.all[own.count++] = {"", 0, 0, 0, 0, slots, slot_bytes, slot_bytes, 0, 1};
  /* Rows start on a sector, and no power of two apart, which would share a few sets of a cache. */
  size_t pitch = size;
  if (way & pitched && size >= 1024 && size < 1u << 30 && (size % 32 || size % 2048 == 0))
    pitch = size / 128 * 128 + 128;
  char *host = (char *)(base + (size_t)first * size);
  own.all[own.count++] = {name, host, 0, 0, first, (size_t)count, size, pitch, way, own.depth + 1};
  return 1;
}

/* With `resident`, a caller has put this region's arrays on the device. */
HEDDLE_SHARED int heddle_begin(int resident) {
  using namespace heddle;
  holdings &own = held();
  if (own.count == 0) heddle_map("", 0, 0, 0, 1, 0);
  int start = own.start_of(own.depth + 1), device = 0;
  for (int at = start; resident && at < own.count; at++) {
    section &each = own.all[at];
    if ((each.device = own.find(each.host, each.bytes()))) each.way = 0;
  }
  bool ready = own.count < most_sections && has_device(&device);
  if (ready && own.depth == 0) own.asked = traced_time();
  ready = ready && place(start, device);
  for (int at = start; ready && at < own.count; at++) ready = worked(own.all[at].copy(copy_in));
  if (!ready && resident) check(cudaErrorMemoryAllocation, "a callee's allocation");
  if (!ready) own.drop(start);
  else if (own.depth++ == 0) own.begun = traced_end();
  return ready;
}

HEDDLE_SHARED void *heddle_device(const char *name) {
  const heddle::section &found = heddle::held().named(name);
  return (void *)((size_t)found.device - (size_t)found.first * found.pitch);
}

HEDDLE_SHARED long long heddle_pitch(const char *name) { return heddle::held().named(name).pitch; }

HEDDLE_SHARED void heddle_update(const volatile void *start, size_t bytes, int way) {
  using namespace heddle;
  char *host = (char *)start;
  section part = {"", host, held().find(host, bytes), 0, 0, 1, bytes, bytes, way, 0};
  check(part.copy(way), "an update");
}

HEDDLE_SHARED void heddle_end(void) {
  using namespace heddle;
  holdings &own = held();
  int start = own.start_of(own.depth);
  double computed = own.depth == 1 ? traced_end() : 0;
  for (int at = start; at < own.count; at++) check(own.all[at].copy(copy_out), "a kernel or its copy");
  if (--own.depth == 0) check(cudaStreamSynchronize(0), "a kernel");
  if (computed) trace(computed);
  own.drop(start);
}
