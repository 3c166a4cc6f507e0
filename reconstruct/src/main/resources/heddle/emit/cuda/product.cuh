namespace heddle {

/* 64 rows of one factor, or columns of the other, for 16 values of k. They lie as they do in the
   array, and are padded so that neither their writes nor their reads share a bank. */
template <typename T, bool along_k> struct panel {
  T cells[64 * 20];
  __device__ T &at(int line, int k) { return cells[along_k ? line * 20 + k : k * 68 + line]; }
  __device__ static int line_of(int part) { return along_k ? threadIdx.x / 16 + 16 * part : threadIdx.x % 64; }
  __device__ static int k_of(int part) { return along_k ? threadIdx.x % 16 : threadIdx.x / 64 + 4 * part; }
};

/* z(i, j) += x(i, k) * y(k, j), in the order of k. A block takes 64 x 64 totals at a time, a warp
   32 x 16 of them, and a thread keeps 4 x 4 in registers. Each function sets its last arguments only
   where the loops would run: `depths` to the first and the last k of a row, `z` to a total's place. */
template <typename T, bool x_along_k, bool y_along_k, typename Depths, typename Left, typename Right, typename Totals>
__device__ void multiply(int top, int height, int left, Depths depths, Left x, Right y, Totals z) {
  __shared__ panel<T, x_along_k> xs;
  __shared__ panel<T, y_along_k> ys;
  __shared__ int firsts[64], lasts[64];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, never = 0x7fffffff;
  const int row = warp / 4 * 32 + lane / 4, column = warp % 4 * 16 + lane % 4 * 2;
  for (int down = blockIdx.y * 64; down < height; down += gridDim.y * 64) {
    const int i = top + down, j = left + blockIdx.x * 64;
    T sums[4][4];
    bool busy = false;
#pragma unroll
    for (int at = 0; at < 16; at++) {
      T *place = nullptr;
      z(i + row + at / 4 * 8, j + column + at % 4 / 2 * 8 + at % 2, place);
      sums[at / 4][at % 4] = place ? *place : 0;
      busy |= place != nullptr;
    }
    if (!__syncthreads_or(busy)) continue;
    if (threadIdx.x < 64) {
      int first = never, last = -never;
      depths(i + (int)threadIdx.x, first, last);
      firsts[threadIdx.x] = first, lasts[threadIdx.x] = last;
    }
    __syncthreads();
    /* Some row has each k from `low` to `high`, and every row those from `begin` to `end`. */
    int low = never, high = -never, begin = -never, end = never;
    for (int at = lane; at < 64; at += 32) {
      if (firsts[at] > lasts[at]) continue;
      low = least::join(low, firsts[at]), high = greatest::join(high, lasts[at]);
      begin = greatest::join(begin, firsts[at]), end = least::join(end, lasts[at]);
    }
    low = total<least>(low, lane, 32), high = total<greatest>(high, lane, 32);
    begin = total<greatest>(begin, lane, 32), end = total<least>(end, lane, 32);
    /* Past the last k the terms are -0, which changes no total. */
    T next_x[4], next_y[4];
    auto fetch = [&](int k) {
#pragma unroll
      for (int part = 0; part < 4; part++) {
        next_x[part] = -(T)0, next_y[part] = 0;
        x(i + xs.line_of(part), k + xs.k_of(part), next_x[part]);
        if (k + ys.k_of(part) <= high) y(k + ys.k_of(part), j + ys.line_of(part), next_y[part]);
      }
    };
    if (low <= high) fetch(low);
    for (int k = low; k <= high; k += 16) {
#pragma unroll
      for (int part = 0; part < 4; part++) {
        xs.at(xs.line_of(part), xs.k_of(part)) = next_x[part];
        ys.at(ys.line_of(part), ys.k_of(part)) = next_y[part];
      }
      __syncthreads();
      if (k + 16 <= high) fetch(k + 16);
      auto step = [&](int depth, int r) {
#pragma unroll
        for (int c = 0; c < 4; c++)
          sums[r][c] += xs.at(row + r * 8, depth) * ys.at(column + c / 2 * 8 + c % 2, depth);
      };
      if (k < begin || least::join(k + 15, high) > end) {
#pragma unroll
        for (int r = 0; r < 4; r++) {
          int from = firsts[row + r * 8], to = lasts[row + r * 8];
#pragma unroll 1
          for (int depth = 0; depth < 16; depth++)
            if (from <= k + depth && k + depth <= to) step(depth, r);
        }
#if __CUDA_ARCH__ >= 800
      } else if constexpr (sizeof(T) == 8) {
        /* The matrix units round each term's sum as a fused multiply-add does. */
#pragma unroll
        for (int at = 0; at < 32; at++) {
          int depth = at / 8 * 4 + lane % 4, r = at % 4, c = at / 4 % 2;
          asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
              : "+d"(sums[r][2 * c]), "+d"(sums[r][2 * c + 1])
              : "d"(xs.at(row + r * 8, depth)), "d"(ys.at(warp % 4 * 16 + c * 8 + lane / 4, depth)));
        }
#endif
      } else {
#pragma unroll
        for (int at = 0; at < 64; at++) step(at / 4, at % 4);
      }
      __syncthreads();
    }
#pragma unroll
    for (int at = 0; at < 16; at++) {
      T *place = nullptr;
      z(i + row + at / 4 * 8, j + column + at % 4 / 2 * 8 + at % 2, place);
      if (place) *place = sums[at / 4][at % 4];
    }
  }
}

inline shape in_tiles(long long height, long long width) {
  return {dim3(parts(width, 64, 1 << 30), parts(height, 64, 65535)), dim3(256), false};
}

}  // namespace heddle
