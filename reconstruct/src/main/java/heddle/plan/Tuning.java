package heddle.plan;

/** What is done to CUDA kernels for their speed alone. Each can be switched off. */
public enum Tuning {
  SWAP,
  COLLAPSE,
  REORDER,
  TILES,
  PERSISTENT,
  READ_ONLY,
  PITCH,
  UNROLL,
  TRANSPOSE,
  SHAPES
}
