package heddle.generator;

import heddle.api.Target;
import heddle.testing.Build;
import java.util.List;

/** Each way to build and run a batch. */
enum Runner {
  /** The original. Undefined behaviour traps, which discards the call. */
  TRACE(Target.OPENMP, Fault.Kind.INTERNAL),
  /** Finds a guard that overflows or reads astray, and sees whether a team starts. */
  THREADS(Target.OPENMP, Fault.Kind.THREADS),
  RACES(Target.OPENMP, Fault.Kind.THREADS),
  /** Has memory of its own, checks each transfer, and sees whether a kernel starts. */
  DEVICE(Target.OPENMP_GPU, Fault.Kind.DEVICE),
  /** Finds a guard or a section that overflows. Clang's sanitizers break its offloaded loops. */
  DEVICE_GUARDS(Target.OPENMP_GPU, Fault.Kind.DEVICE),
  /** One thread in shared memory, which still runs the guards, the copies and the clauses. */
  OPENACC(Target.OPENACC, Fault.Kind.OPENACC);

  static final List<Runner> OF_OUTPUT = List.of(THREADS, RACES, DEVICE, DEVICE_GUARDS, OPENACC);

  /** The {@code openacc} target shares its plans with {@code openmp-gpu}, so a sample will do. */
  private static final int OPENACC_ONE_IN = 4;

  private final Target target;
  private final Fault.Kind kind;

  Runner(Target target, Fault.Kind kind) {
    this.target = target;
    this.kind = kind;
  }

  Build build() {
    // The same checks as calls, which GCC compiles much faster than inline ones.
    Build checked =
        Build.SANITIZED_OFF.withFlags(
            "--param=asan-instrumentation-with-call-threshold=0", "-foffload=disable");
    Build sanitized = checked.withFlags("-fopenmp");
    return switch (this) {
      case TRACE ->
          Build.clang(
              "-fsanitize=undefined",
              "-fno-sanitize=function,null,alignment",
              "-fsanitize-trap=all");
      case THREADS -> sanitized.withFlags("-DCOUNT_TEAMS", "-Wl,--wrap=GOMP_parallel");
      case RACES -> Build.CLANG_RACES.withFlags("-O0");
      case DEVICE ->
          Build.CLANG_DEVICE.withFlags("-O0", "-DCOUNT_KERNELS", "-Wl,--wrap=__tgt_target_kernel");
      case DEVICE_GUARDS -> sanitized;
      case OPENACC -> checked.withFlags("-fopenacc");
    };
  }

  boolean takes(Specimen specimen) {
    return this != OPENACC || specimen.origin() % OPENACC_ONE_IN == 0;
  }

  Target target() {
    return target;
  }

  /** The kind of fault that a failure under this runner is. */
  Fault.Kind kind() {
    return kind;
  }
}
