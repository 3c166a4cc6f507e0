package heddle.translate;

import heddle.directives.Notation;

/** What a translation writes. */
public enum Aim {
  THREADS(Notation.OPENMP, new OpenMpWording(false)),
  OPENMP_DEVICE(Notation.OPENMP, new OpenMpWording(true)),
  OPENACC(Notation.OPENACC, new OpenAccWording()),
  PGI(Notation.PGI, new PortableWording(true)),
  API(Notation.API, new PortableWording(false)),
  /** It has no directives, so all its loops are planned. */
  CUDA(Notation.OPENMP, new OpenMpWording(true));

  private final Notation notation;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a record of at most one flag.
  private final Wording wording;

  Aim(Notation notation, Wording wording) {
    this.notation = notation;
    this.wording = wording;
  }

  Notation notation() {
    return notation;
  }

  /** The first word of its directives. */
  String word() {
    return this == CUDA ? "" : notation == Notation.OPENMP ? "omp" : this == API ? "api" : "acc";
  }

  Wording wording() {
    return wording;
  }

  /** Whether whoever reads the output finds its sections, reductions and callees. */
  boolean infers() {
    return notation.isInclusive();
  }
}
