package heddle.api;

/** The kind of directives to insert. */
public enum Target {
  /** OpenMP threads on the host. */
  OPENMP,
  /** OpenMP offload to a device. */
  OPENMP_GPU,
  /** OpenACC. */
  OPENACC
}
