package heddle.driver;

import com.google.common.collect.ImmutableSet;
import heddle.api.CudaTuning;
import heddle.api.Machine;
import heddle.api.Options;
import heddle.emit.Dialect;
import heddle.emit.cuda.Sketch;
import heddle.emit.openacc.OpenAcc;
import heddle.emit.openmp.HostThreads;
import heddle.emit.openmp.Offload;
import heddle.emit.portable.Portable;
import heddle.plan.Profile;
import heddle.plan.Tuning;
import java.util.List;
import java.util.function.DoubleToLongFunction;
import java.util.stream.Stream;

/**
 * Everything that differs between targets.
 *
 * @param name the standard's name, for notes
 * @param word the first word of its directives
 * @param macro the macro that its builds define, and {@code version} the value
 * @param flag the option with which Clang checks its directives
 */
record Backend(
    Profile profile,
    Dialect dialect,
    String name,
    String word,
    String macro,
    int version,
    String flag) {

  /** The model only estimates a loop's time, so it must promise this many times a measured cost. */
  private static final int MARGIN = 3;

  static final int OPENMP_VERSION = 201511;
  static final int OPENACC_VERSION = 201711;

  static Backend of(Options options) {
    return switch (options.target()) {
      case OPENMP -> openMp(tuned(Profile.THREADS, options), new HostThreads());
      case OPENMP_GPU -> openMp(tuned(Profile.OPENMP_DEVICE, options), new Offload());
      case OPENACC ->
          // Clang 20 knows too little of OpenACC to check it, so only the guards and copies are.
          new Backend(
              tuned(Profile.OPENACC_DEVICE, options),
              new OpenAcc(options.accKernels()),
              "OpenACC",
              "acc",
              "_OPENACC",
              OPENACC_VERSION,
              "-D_OPENACC=" + OPENACC_VERSION);
      case CUDA ->
          new Backend(
              tuned(Profile.cuda(tuningsOf(options)), options),
              new Sketch(),
              "CUDA",
              "cuda",
              "_HEDDLE_CUDA",
              1,
              Sketch.FLAG);
      case API -> portable(options, false, "api", "_HEDDLE_API");
      case PGI -> portable(options, true, "acc", "_ACCEL");
      // Only the file is read under this one. Each plug-in has the backend of its own target.
      case CODELET -> portable(options, false, "hmpp", "_HEDDLE_CODELET");
    };
  }

  private static ImmutableSet<Tuning> tuningsOf(Options options) {
    return Stream.of(Tuning.values())
        .filter(way -> !options.cudaWithout().contains(CudaTuning.valueOf(way.name())))
        .collect(ImmutableSet.toImmutableSet());
  }

  private static Profile tuned(Profile defaults, Options options) {
    Profile profile =
        options.machine().map(Backend::inOperations).map(defaults::on).orElse(defaults);
    return (options.twoVersions() ? profile.withTwoVersions() : profile)
        .withMinWork(options.minWork().orElse(profile.minWork()));
  }

  private static heddle.plan.Machine inOperations(Machine machine) {
    DoubleToLongFunction work =
        microseconds -> (long) Math.ceil(1000 * microseconds * machine.operationsPerNanosecond());
    return new heddle.plan.Machine(
        machine.threads(),
        work.applyAsLong(MARGIN * machine.threadsPayFromMicroseconds()),
        machine.cacheKibibytes().stream()
            .mapToLong(size -> 1024L * size)
            .findFirst()
            .orElse(heddle.plan.Machine.CAUTIOUS.cacheBytes()),
        machine
            .gpu()
            .map(
                gpu ->
                    new heddle.plan.Machine.Device(
                        work.applyAsLong(gpu.launchMicroseconds()),
                        work.applyAsLong(MARGIN * gpu.regionMicroseconds()),
                        machine.operationsPerNanosecond() / gpu.gigabytesPerSecond())));
  }

  /** The plan must suit any target that it is translated to, and OpenACC asks the most. */
  private static Backend portable(Options options, boolean pgi, String word, String macro) {
    String name = pgi ? "PGI Accelerator" : "a translation";
    return new Backend(
        tuned(Profile.PORTABLE_DEVICE, options),
        new Portable(pgi),
        name,
        word,
        macro,
        1,
        "-D" + macro);
  }

  private static Backend openMp(Profile profile, Dialect dialect) {
    return new Backend(profile, dialect, "OpenMP", "omp", "_OPENMP", OPENMP_VERSION, "-fopenmp");
  }

  List<String> analysisFlags(List<String> flags) {
    return with("-D" + macro + "=" + version, flags);
  }

  List<String> checkFlags(List<String> flags) {
    return with(flag, flags);
  }

  private static List<String> with(String flag, List<String> flags) {
    return Stream.concat(Stream.of(flag), flags.stream()).toList();
  }
}
