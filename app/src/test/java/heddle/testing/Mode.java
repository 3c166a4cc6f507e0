package heddle.testing;

import heddle.api.Options;
import heddle.api.Target;
import java.util.List;

/** Each way to spell a plan, with the builds that check it. */
public enum Mode {
  OPENMP(Target.OPENMP),
  OPENMP_GPU(Target.OPENMP_GPU),
  OPENACC(Target.OPENACC),
  OPENACC_KERNELS(Target.OPENACC);

  private final Target target;

  Mode(Target target) {
    this.target = target;
  }

  /** This mode's options, with the cost model off. */
  public Options.Builder options() {
    return Options.builder().target(target).accKernels(this == OPENACC_KERNELS).minWork(0);
  }

  /** The builds under which output must add no warning and print the original's results. */
  public List<Build> builds() {
    return switch (this) {
      case OPENMP ->
          List.of(Build.GCC_OPENMP, Build.CLANG_RACES, Build.SANITIZED_OFF, Build.CLANG_OFF);
      case OPENMP_GPU -> List.of(Build.GCC_OPENMP, Build.CLANG_DEVICE, Build.SANITIZED_OFF);
      // With the directives off, these differ from the last only in lines that are ignored.
      case OPENACC, OPENACC_KERNELS -> List.of(Build.GCC_OPENACC);
    };
  }
}
