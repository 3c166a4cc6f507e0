namespace heddle {

/* Where a thread stands among those that share up to three loops. */
struct position { share x, y, z; };

/* Exact below a million, and much quicker than a division of integers. */
__device__ inline unsigned quotient(unsigned a, unsigned b) { return (unsigned)__fdividef(a + 0.5f, b); }

/* Deals the grid's warps out to loops of some lengths. One that adds up a total, `summed` from 0 to
   2, comes last, and each of its threads keeps several terms. */
template <int summed = -1> __device__ position spread(int nx, int ny = 1, int nz = 1) {
  int lengths[3] = {(nx + 31) / 32, ny, nz};
  unsigned all = gridDim.x * (blockDim.x / 32), room = all, got[3];
#pragma unroll
  for (int pass = 0; pass < 6; pass++) {
    int at = pass % 3, wanted = at == summed ? (lengths[at] + 7) / 8 : lengths[at];
    if ((at == summed) != (pass >= 3)) continue;
    got[at] = wanted < 1 ? 1 : (unsigned)wanted < room ? wanted : room;
    room = quotient(room, got[at]);
  }
  /* A few warps go to as many processors. */
  unsigned own = threadIdx.x / 32;
  unsigned warp = room > 1 ? own * gridDim.x + blockIdx.x : blockIdx.x * (blockDim.x / 32) + own;
  unsigned row = quotient(warp, got[0]), plane = quotient(row, got[1]);
  if (plane >= got[2]) return {{~0u, 1}, {~0u, 1}, {~0u, 1}};
  return {{(warp - row * got[0]) * 32 + threadIdx.x % 32, got[0] * 32},
          {row - plane * got[1], got[1]},
          {plane, got[2]}};
}

__device__ inline bool is_first() { return blockIdx.x == 0 && threadIdx.x == 0; }

/* Adds a thread's terms to a total, whose place it knows if it had any. */
template <typename T> __device__ void deposit(T *place, T terms) {
  if (place) add(place, terms);
}

template <typename T> __device__ void deposit_warp(T *place, T terms) {
  unsigned busy = __ballot_sync(~0u, place != nullptr), lane = threadIdx.x % 32;
  if (!busy) return;
  terms = total<sum>(terms, lane, 32);
  if ((busy & (0 - busy)) == 1u << lane) add(place, terms);
}

/* A barrier for a whole grid, whose blocks all run at once. */
struct barrier {
  unsigned *arrived, goal;
  __device__ void wait() {
    __syncthreads();
    if (gridDim.x == 1) return;
    goal += gridDim.x;
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(arrived, 1u);
      while ((int)(*(volatile unsigned *)arrived - goal) < 0) __threadfence_block();
      __threadfence();
    }
    __syncthreads();
  }
};

inline barrier new_barrier() {
  check(cudaMemsetAsync(slot<unsigned>(0), 0, sizeof(unsigned)), "cudaMemsetAsync");
  return {slot<unsigned>(0), 0};
}

inline shape in_warps(long long threads) { return {dim3(parts(threads, 256, 1 << 14)), dim3(256), false}; }

/* One block for each processor at most, as each makes a barrier slower. */
inline shape all_at_once(long long threads) {
  return {dim3(parts(threads, 1024, held().processors)), dim3(1024), true};
}

}  // namespace heddle
