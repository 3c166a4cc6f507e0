package heddle.driver;

import heddle.api.Options;
import heddle.emit.Dialect;
import heddle.emit.openacc.OpenAcc;
import heddle.emit.openmp.HostThreads;
import heddle.emit.openmp.Offload;
import heddle.plan.Profile;
import java.util.List;
import java.util.function.Function;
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

  static Backend of(Options options) {
    Function<Profile, Profile> tuned =
        profile ->
            (options.twoVersions() ? profile.withTwoVersions() : profile)
                .withMinWork(options.minWork().orElse(profile.minWork()));
    return switch (options.target()) {
      case OPENMP -> openMp(tuned.apply(Profile.THREADS), new HostThreads());
      case OPENMP_GPU -> openMp(tuned.apply(Profile.OPENMP_DEVICE), new Offload());
      case OPENACC ->
          // Clang 20 knows too little of OpenACC to check it, so only the guards and copies are.
          new Backend(
              tuned.apply(Profile.OPENACC_DEVICE),
              new OpenAcc(options.accKernels()),
              "OpenACC",
              "acc",
              "_OPENACC",
              201711,
              "-D_OPENACC=201711");
    };
  }

  private static Backend openMp(Profile profile, Dialect dialect) {
    return new Backend(profile, dialect, "OpenMP", "omp", "_OPENMP", 201511, "-fopenmp");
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
