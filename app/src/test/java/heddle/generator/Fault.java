package heddle.generator;

/** Something that Heddle got wrong about one function. */
record Fault(Kind kind, Specimen specimen, String detail) {
  enum Kind {
    /** Iterations of a parallel loop conflict. */
    VERDICT,
    /** Iterations conflict although the conditions hold, or the conditions trap. */
    GUARD,
    /** An access lies outside the reported range. */
    BOUNDS,
    /** The named iterations don't conflict. */
    WITNESS,
    /** The {@code openmp} output doesn't build, races, crashes or gives other results. */
    THREADS,
    /** The same of the {@code openmp-gpu} output, or a transfer leaves its allocation. */
    DEVICE,
    /** The {@code openacc} output doesn't build, crashes or gives other results on the host. */
    OPENACC,
    /** Heddle fails or hangs, or its claims don't compile. */
    INTERNAL
  }
}
