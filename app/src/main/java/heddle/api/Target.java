package heddle.api;

/** The kind of directives, or of code, to insert. */
public enum Target {
  /** OpenMP threads on the host. */
  OPENMP,
  /** OpenMP offload to a device. */
  OPENMP_GPU,
  /** OpenACC. */
  OPENACC,
  /** {@code #pragma api}, which no compiler obeys: it is translated to one of the others. */
  API,
  /** PGI Accelerator, which only a translation writes. */
  PGI,
  /** CUDA kernels, and the calls that launch them. */
  CUDA,
  /** Calls of a run time and its plug-ins, which only a translation of HMPP writes. */
  CODELET;

  /** Whether {@link Heddle#annotate} takes it. {@link Heddle#translate} takes every target. */
  public boolean isAnnotatable() {
    return this != PGI && this != CODELET;
  }

  /** Whether GCC or Clang obeys its directives, so that its output can be verified and timed. */
  public boolean isBuildable() {
    return this != API && this != PGI && this != CUDA && this != CODELET;
  }
}
