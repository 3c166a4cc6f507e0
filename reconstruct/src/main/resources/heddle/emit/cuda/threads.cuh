namespace heddle {

/* A thread's number among those that share a loop. */
struct share { unsigned index, count; };
__device__ inline share x() { return {blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x}; }
__device__ inline share y() { return {blockIdx.y * blockDim.y + threadIdx.y, gridDim.y * blockDim.y}; }
__device__ inline share z() { return {blockIdx.z * blockDim.z + threadIdx.z, gridDim.z * blockDim.z}; }

template <bool wide> struct word { typedef unsigned type; };
template <> struct word<true> { typedef unsigned long long type; };

/* The values of a counter that one thread takes. A compiler can unroll those that are counted. */
template <typename T, bool counted> struct turns {
  typename word<(sizeof(T) > 4)>::type value, step, left, stride;
  __device__ turns begin() const { return *this; }
  __device__ turns end() const { return *this; }
  __device__ bool operator!=(const turns &) const { return left != 0; }
  __device__ T operator*() const { return (T)value; }
  __device__ void operator++() {
    value += step;
    left = counted ? left - 1 : left > stride ? left - stride : 0;
  }
};

/* All the values of a counter. Any number of threads may share them, and nothing overflows. */
template <typename T> struct range {
  typedef typename word<(sizeof(T) > 4)>::type Word;
  Word first, step, count;
  template <typename Step>
  __device__ range(T from, bool runs, Word gap, Step by, int sign) : first((Word)from) {
    Word size = by > 0 ? (Word)by : 0 - (Word)by;
    step = sign * size;
    count = runs ? gap / size + 1 : 0;
  }
  __device__ turns<T, false> on(share own) const {
    return {first + step * own.index, step * own.count, own.index < count ? count - own.index : 0, own.count};
  }
  __device__ turns<T, true> along(share own) const {
    Word trips = own.index < count ? (count - own.index - 1) / own.count + 1 : 0;
    return {first + step * own.index, step * own.count, trips, 1};
  }
};

#define HEDDLE_RANGE(name, relation, sign, excluded)                                      \
  template <typename T, typename Bound, typename Step = int>                              \
  __device__ range<T> name(T first, Bound bound, Step step = 1) {                         \
    typedef decltype(first + bound) Common;                                               \
    typedef typename range<T>::Word Word;                                                 \
    Word gap = (Word)sign * ((Word)bound - (Word)first) - excluded;                       \
    return range<T>(first, (Common)first relation (Common)bound, gap, step, sign);        \
  }
HEDDLE_RANGE(below, <, 1, 1)
HEDDLE_RANGE(up_to, <=, 1, 0)
HEDDLE_RANGE(above, >, -1, 1)
HEDDLE_RANGE(down_to, >=, -1, 0)

struct shape {
  dim3 grid, block;
  bool together;
};

inline unsigned parts(long long count, long long each, long long most) {
  long long all = count < 1 ? 1 : (count - 1) / each + 1;
  return (unsigned)(all < most ? all : most);
}

/* A thread for each iteration. A length below 0 isn't known, and gets enough to fill the device. */
inline shape cover(long long nx, long long ny = 1, long long nz = 1, long long most = 1 << 22) {
  long long guess = ny == 1 && nz == 1 ? 2048 * held().processors : 512;
  nx = nx < 0 ? guess : nx, ny = ny < 0 ? guess : ny, nz = nz < 0 ? 8 : nz;
  dim3 block(256);
#ifndef HEDDLE_FIXED_BLOCKS
  /* Square blocks share more of their data. Small ones bring a few threads to every processor. */
  double each = 1.0 * nx * ny * nz / held().processors;
  unsigned size = each > 256 ? 256 : each > 128 ? 128 : each > 64 ? 64 : 32;
  for (block.x = 1; block.x < 32 && block.x < nx;) block.x *= 2;
  while (block.x * block.y < size && block.y < ny && (block.y < 4 || nz == 1)) block.y *= 2;
  while (block.x * block.y * block.z < size && block.z < nz && block.z < 64) block.z *= 2;
  block.x = size / block.y / block.z;
#endif
  dim3 grid(parts(nx, block.x, most));
  grid.y = parts(ny, block.y, most / grid.x < 65535 ? most / grid.x : 65535);
  grid.z = parts(nz, block.z, most / grid.x / grid.y < 65535 ? most / grid.x / grid.y : 65535);
  return {grid, block, false};
}

inline shape one_thread() { return {dim3(1), dim3(1), false}; }

template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), shape size, Arguments... arguments) {
  cudaLaunchAttribute together = {};
  together.id = cudaLaunchAttributeCooperative;
  together.val.cooperative = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = size.grid;
  config.blockDim = size.block;
  config.attrs = &together;
  config.numAttrs = size.together;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "a launch");
}

}  // namespace heddle

#define HEDDLE_MIN_H
#define HEDDLE_MAX_H
#define HEDDLE_FLOOR_H
#define HEDDLE_PICK_H
__host__ __device__ inline long long heddle_pick(int test, long long a, long long b) { return test ? a : b; }
__host__ __device__ inline long long heddle_min(long long a, long long b) { return a < b ? a : b; }
__host__ __device__ inline long long heddle_max(long long a, long long b) { return a > b ? a : b; }
__host__ __device__ inline long long heddle_floor(long long a, long long b) { return a / b - (a % b < 0); }
