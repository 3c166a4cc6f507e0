namespace heddle {

/* An array of several dimensions, with the bytes between the rows of each. */
template <typename T, int rank> struct rows {
  T *start;
  long long strides[rank - 1];
  __device__ auto operator[](long long index) const {
    T *row = (T *)((char *)start + index * strides[0]);
    if constexpr (rank == 2) {
      return row;
    } else {
      rows<T, rank - 1> inner = {row, {}};
      for (int at = 1; at < rank - 1; at++) inner.strides[at - 1] = strides[at];
      return inner;
    }
  }
};

/* A private array whose elements lie between other threads', so that a warp reads them together. */
template <typename T> struct column {
  T *start;
  long long stride;
  __device__ T &operator[](long long index) const { return start[index * stride]; }
};

template <typename T> __device__ column<T> column_at(T *start, long long stride) { return {start, stride}; }

}  // namespace heddle

#define HEDDLE_COLUMN(name, last, own, pool, turn, turns) \
  const auto name = heddle::column_at((last) ? (own) : (pool) + (turn), (last) ? 1 : (turns))
