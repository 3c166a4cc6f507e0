namespace heddle {

/* Each says what a thread's part of a total starts as, given the total, and how two parts join. */
#define HEDDLE_OPERATOR(name, first, joined)                                                   \
  struct name {                                                                                \
    template <typename T> __host__ __device__ static T start(T a) { return (void)a, (T)(first); } \
    template <typename T> __host__ __device__ static T join(T a, T b) { return (T)(joined); }  \
  };
HEDDLE_OPERATOR(sum, -0.0, a + b)
HEDDLE_OPERATOR(product, 1, a * b)
HEDDLE_OPERATOR(bit_and, a, a & b)
HEDDLE_OPERATOR(bit_or, a, a | b)
HEDDLE_OPERATOR(bit_xor, 0, a ^ b)
HEDDLE_OPERATOR(all, a, a && b)
HEDDLE_OPERATOR(any, a, a || b)
HEDDLE_OPERATOR(least, a, b < a ? b : a)
HEDDLE_OPERATOR(greatest, a, b > a ? b : a)

/* The value that another thread of the warp has. */
template <typename T> __device__ T from_lane(T value, unsigned lane) {
  typename word<(sizeof(T) > 4)>::type bits = 0;
  memcpy(&bits, &value, sizeof value);
  bits = __shfl_sync(~0u, bits, lane);
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Gives a warp, or a whole block, the same total of its values. */
template <typename Operator, typename T> __device__ T total(T value, unsigned index, unsigned count) {
  for (unsigned gap = 1; gap < 32; gap *= 2) {
    T other = from_lane(value, (index ^ gap) % 32);
    value = index & gap ? Operator::join(other, value) : Operator::join(value, other);
  }
  if (count == 32) return value;
  __shared__ T warps[32];
  if (index % 32 == 0) warps[index / 32] = value;
  __syncthreads();
  value = warps[0];
  for (unsigned warp = 1; warp < count / 32; warp++) value = Operator::join(value, warps[warp]);
  __syncthreads();
  return value;
}

/* Each block hands in its part, and the host joins those in their order. */
enum { most_parts = slot_bytes / 8 };

template <typename Operator, typename T> __device__ void hand_in(T *parts, T value) {
  unsigned index = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  value = total<Operator>(value, index, blockDim.x * blockDim.y * blockDim.z);
  if (index == 0) parts[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = value;
}

template <typename Operator, typename T> void collect(T *value, int number, shape size) {
  T parts[most_parts];
  unsigned count = size.grid.x * size.grid.y * size.grid.z;
  check(cudaMemcpy(parts, slot<T>(number), count * sizeof(T), cudaMemcpyDeviceToHost), "a kernel");
  for (unsigned at = 0; at < count; at++) *value = Operator::join(*value, parts[at]);
}

/* A variable that one thread of the device assigns. */
template <typename T> T *lend(T *value, int number) {
  check(cudaMemcpy(slot<T>(number), value, sizeof(T), cudaMemcpyHostToDevice), "a copy");
  return slot<T>(number);
}

template <typename T> void reclaim(T *value, int number) {
  check(cudaMemcpy(value, slot<T>(number), sizeof(T), cudaMemcpyDeviceToHost), "a kernel");
}

}  // namespace heddle
