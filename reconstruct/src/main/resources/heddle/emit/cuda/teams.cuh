namespace heddle {

/* A team is a warp or a block. It takes one outer iteration, and its lanes share the inner loops.
   Between those, all lanes compute the same values, and only the leader writes to memory. */
__device__ inline share teams() { return {blockIdx.x * blockDim.y + threadIdx.y, gridDim.x * blockDim.y}; }
__device__ inline share lanes() { return {threadIdx.x, blockDim.x}; }
__device__ inline bool leads() { return threadIdx.x == 0; }

__device__ inline void meet() {
  if (blockDim.x == 32) __syncwarp();
  else __syncthreads();
}

template <typename Operator, typename T> __device__ void split(T &value) {
  if (!leads()) value = Operator::start(value);
}

template <typename Operator, typename T> __device__ void join(T &value) {
  value = total<Operator>(value, threadIdx.x, blockDim.x);
}

struct leaders {
  template <typename T> __device__ static T join(T a, T) { return a; }
};

/* Gives every lane the leader's value. */
template <typename T> __device__ void follow(T &value) { join<leaders>(value); }

/* Teams widen until they fill the device, as far as the inner loops and the registers allow. One
   that has arrays of its own starts at a `width` of 64, and so is a whole block. */
template <typename Kernel>
shape in_teams(Kernel kernel, unsigned width, long long nl, long long nt, long long nz = 1) {
  nt = nt < 0 ? 64 * held().processors : nt, nz = nz < 0 ? 8 : nz;
  if (nl < 0 && width > 32) nl = 128;
#ifndef HEDDLE_FIXED_BLOCKS
  auto pays = [&] { return width < nl && 1.0 * width * nt * nz < 1024.0 * held().processors; };
  while (width < 256 && pays()) width *= 2;
  if (width == 256 && pays()) {
    cudaFuncAttributes attributes;
    check(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");
    while (2 * (int)width <= attributes.maxThreadsPerBlock && pays()) width *= 2;
  }
#endif
  dim3 block(width, width == 32 ? 4 : 1);
  return {dim3(parts(nt, block.y, 1 << 22), 1, parts(nz, 1, 65535)), block, false};
}

}  // namespace heddle
