/* Runs CUDA on one core, for tests. It takes the place of what nvcc includes before any file.

   The device has memory of its own, which starts as garbage and which the host can't reach between
   launches without a copy. Threads take turns at barriers and shuffles, the last one first, so that
   a missing barrier or a dependence between threads changes the results.

   EMULATE=absent has no device, and EMULATE=full no memory on it. At the end, standard error gets
   the number of launches and the bytes that moved. */
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define __CUDACC_RELAXED_CONSTEXPR__
#define __host__
#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(...)

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorNoDevice };
enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum { cudaDevAttrMultiProcessorCount, cudaLaunchAttributeCooperative };
struct cudaFuncAttributes { int maxThreadsPerBlock; };
struct cudaLaunchAttribute { int id; struct { int cooperative; } val; };
struct cudaLaunchConfig_t { dim3 gridDim, blockDim; cudaLaunchAttribute *attrs; unsigned numAttrs; };

namespace emulator {

enum { processors = 2, page = 4096, stack_bytes = 1 << 16, most_threads = processors * 1024 };

inline void fail(const char *why) {
  fprintf(stderr, "emulator: %s\n", why);
  abort();
}

inline bool is(const char *mode) { return getenv("EMULATE") && !strcmp(getenv("EMULATE"), mode); }

/* Each ends where a page starts that can't be touched. */
struct allocation { char *pages, *start; size_t length, bytes; };
inline allocation allocations[1024];
inline int allocated;
inline long launches, bytes_in, bytes_out;

inline struct summary {
  ~summary() { fprintf(stderr, "launches %ld in %ld out %ld\n", launches, bytes_in, bytes_out); }
} at_exit;

inline void reach(bool open) {
  for (int at = 0; at < allocated; at++)
    mprotect(allocations[at].pages, allocations[at].length, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

inline void check(const void *start, size_t bytes) {
  for (int at = 0; at < allocated; at++)
    if (allocations[at].start <= start && (char *)start + bytes <= allocations[at].start + allocations[at].bytes)
      return;
  fail("a copy leaves the device's memory");
}

struct gate { unsigned arrived, round, votes, result; };
struct thread {
  void *context[5];
  char *stack;
  dim3 index, block;
  gate *block_gate, *warp_gate;
  unsigned long long value;
  bool begun, done;
};
inline thread threads[most_threads], *now;
inline gate block_gates[processors], warp_gates[most_threads / 32];
inline char *stacks[most_threads];
inline int free_stacks;
inline void *scheduler[5];
inline long progress;
inline void (*call)(void *);
inline void *closure;

__attribute__((noinline, noreturn)) inline void jump(void **context) { __builtin_longjmp(context, 1); }

__attribute__((noinline)) inline void yield() {
  if (!__builtin_setjmp(now->context)) jump(scheduler);
}

inline void start() {
  call(closure);
  now->done = true;
  stacks[free_stacks++] = now->stack;
  progress++;
  jump(scheduler);
}

__attribute__((noinline)) inline void resume() {
  static ucontext_t fresh;
  if (__builtin_setjmp(scheduler)) return;
  if (now->begun) jump(now->context);
  now->begun = true;
  now->stack = free_stacks ? stacks[--free_stacks] : (char *)malloc(stack_bytes);
  if (!fresh.uc_stack.ss_size) getcontext(&fresh);
  fresh.uc_stack.ss_sp = now->stack;
  fresh.uc_stack.ss_size = stack_bytes;
  makecontext(&fresh, start, 0);
  setcontext(&fresh);
}

inline unsigned wait(gate *at, unsigned count, unsigned vote = 0) {
  unsigned round = at->round;
  at->votes |= vote;
  if (++at->arrived == count) *at = {0, round + 1, 0, at->votes}, progress++;
  do yield();
  while (at->round == round);
  return at->result;
}

/* Runs some blocks at once. */
inline void run(unsigned long first, unsigned count) {
  unsigned size = blockDim.x * blockDim.y * blockDim.z, all = size * count;
  for (unsigned at = 0; at < all; at++) {
    unsigned own = at % size;
    unsigned long block = first + at / size;
    threads[at] = {{}, 0,
                   dim3(own % blockDim.x, own / blockDim.x % blockDim.y, own / blockDim.x / blockDim.y),
                   dim3(block % gridDim.x, block / gridDim.x % gridDim.y, block / gridDim.x / gridDim.y),
                   &block_gates[at / size], &warp_gates[at / 32], 0, false, false};
  }
  for (unsigned left = all, idle = 0; left;) {
    long before = progress;
    left = 0;
    for (unsigned at = all; at-- > 0;) {
      now = &threads[at];
      threadIdx = now->index, blockIdx = now->block;
      if (!now->done) resume();
      left += !now->done;
    }
    idle = progress == before ? idle + 1 : 0;
    if (idle > 4) fail("some threads wait for ever");
  }
}

}  // namespace emulator

inline const char *cudaGetErrorString(cudaError_t) { return "an error"; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(int) { return cudaSuccess; }
inline cudaError_t cudaGetDeviceCount(int *count) { return *count = !emulator::is("absent"), cudaSuccess; }
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
inline cudaError_t cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
inline cudaError_t cudaDeviceGetAttribute(int *value, int, int) { return *value = emulator::processors, cudaSuccess; }

template <typename Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *) {
  attributes->maxThreadsPerBlock = 512;
  return emulator::is("absent") ? cudaErrorNoDevice : cudaSuccess;
}

inline cudaError_t cudaMalloc(void **start, size_t bytes) {
  using namespace emulator;
  if (is("full")) return cudaErrorMemoryAllocation;
  size_t length = (bytes + page - 1) / page * page;
  char *pages = (char *)mmap(0, length + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
  allocations[allocated++] = {pages, pages + length - bytes, length, bytes};
  mprotect(pages, length, PROT_WRITE);
  memset(pages, 0x7b, length);
  mprotect(pages, length, PROT_NONE);
  return *start = pages + length - bytes, cudaSuccess;
}

inline cudaError_t cudaFree(void *start) {
  using namespace emulator;
  for (int at = 0; at < allocated; at++) {
    if (allocations[at].start == start) {
      munmap(allocations[at].pages - page, allocations[at].length + 2 * page);
      return allocations[at] = allocations[--allocated], cudaSuccess;
    }
  }
  return fail("cudaFree of no allocation"), cudaSuccess;
}

inline cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                size_t width, size_t height, int kind) {
  using namespace emulator;
  bool in = kind == cudaMemcpyHostToDevice;
  check(in ? to : from, (height - 1) * (in ? to_pitch : from_pitch) + width);
  (in ? bytes_in : bytes_out) += width * height;
  reach(true);
  for (size_t row = 0; row < height; row++) memcpy((char *)to + row * to_pitch, (char *)from + row * from_pitch, width);
  reach(false);
  return cudaSuccess;
}

inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, int kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

inline cudaError_t cudaMemsetAsync(void *start, int value, size_t bytes) {
  emulator::reach(true);
  memset(start, value, bytes);
  emulator::reach(false);
  return cudaSuccess;
}

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...), Arguments... arguments) {
  using namespace emulator;
  gridDim = config->gridDim, blockDim = config->blockDim;
  unsigned long blocks = 1ul * gridDim.x * gridDim.y * gridDim.z, size = 1ul * blockDim.x * blockDim.y * blockDim.z;
  if (!blocks || !size || size > 1024 || blockDim.z > 64 || gridDim.y > 65535 || gridDim.z > 65535 ||
      (config->numAttrs && blocks > processors))
    fail("no device has a grid of this shape");
  auto body = [&] { kernel(arguments...); };
  closure = &body;
  call = [](void *own) { (*(decltype(body) *)own)(); };
  launches++;
  reach(true);
  if (config->numAttrs) run(0, blocks);
  else while (blocks-- > 0) run(blocks, 1);
  reach(false);
  return cudaSuccess;
}

inline int __syncthreads_or(int vote) {
  return emulator::wait(emulator::now->block_gate, blockDim.x * blockDim.y * blockDim.z, vote != 0);
}
inline void __syncthreads() { __syncthreads_or(0); }
inline unsigned __ballot_sync(unsigned, int vote) {
  return emulator::wait(emulator::now->warp_gate, 32, (vote != 0 ? 1u : 0) << (emulator::now - emulator::threads) % 32);
}
inline void __syncwarp() { __ballot_sync(~0u, 0); }
inline void __threadfence() {}
inline void __threadfence_block() { emulator::yield(); }
inline float __fdividef(float a, float b) { return a / b; }

template <typename T> T __shfl_sync(unsigned, T value, int lane) {
  using namespace emulator;
  now->value = value;
  __syncwarp();
  value = (T)threads[(now - threads) / 32 * 32 + lane].value;
  __syncwarp();
  return value;
}

template <typename T> T atomicAdd(T *place, T term) {
  T old = *place;
  *place = old + term;
  return emulator::progress++, old;
}

template <typename T> T atomicCAS(T *place, T expected, T next) {
  T old = *place;
  if (old == expected) *place = next;
  return old;
}
