package heddle.api;

/** What {@link Target#CUDA} does for speed alone. Each is on unless it is switched off. */
public enum CudaTuning {
  /** Threads go to the inner loops too, and neighbouring ones to the loop with unit stride. */
  SWAP,
  /** A warp shares an inner loop whose bounds are data, such as the row of a sparse matrix. */
  COLLAPSE,
  /** An affine nest gets another order, if that has more or better parallel loops. */
  REORDER,
  /** A matrix product runs in tiles, and a team's scratch arrays are in shared memory. */
  TILES,
  /** A serial loop around short parallel ones moves into their kernel. */
  PERSISTENT,
  /**
   * Arrays are {@code __restrict__}, so that those which a kernel only reads get read-only loads.
   */
  READ_ONLY,
  /** Rows that are misaligned, or a power of two apart, are padded on the device. */
  PITCH,
  /** A thread's innermost loops are unrolled. */
  UNROLL,
  /** The scratch arrays of neighbouring threads are interleaved. */
  TRANSPOSE,
  /** Blocks take their shape from the lengths of the loops. */
  SHAPES
}
