package heddle.testing;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import heddle.api.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A compiler with its flags, and the environment in which its programs run. */
public record Build(
    String cCompiler,
    String cppCompiler,
    ImmutableList<String> flags,
    ImmutableMap<String, String> environment) {
  private static final Pattern WARNING = Pattern.compile("warning: (.*)");

  private static final Pattern VECTORIZED =
      Pattern.compile(":(\\d+):\\d+: (?:optimized: loop vectorized|remark: vectorized loop)");

  /** GCC numbers the copies of a variable, as in 'a_39', and any edit renumbers them. */
  private static final Pattern COPY_NUMBER = Pattern.compile("_[0-9]+'");

  private static final ImmutableMap<String, String> ENVIRONMENT =
      ImmutableMap.of(
          "LD_LIBRARY_PATH", "/usr/lib/llvm-19/lib",
          "OMP_NUM_THREADS", "4",
          "OMP_WAIT_POLICY", "passive",
          "ASAN_OPTIONS", "detect_leaks=0",
          "TSAN_OPTIONS", "ignore_noninstrumented_modules=1 halt_on_error=1");

  /** The default linker would take most of the time of a build with offloading or a sanitizer. */
  public static final String LINKER = "-fuse-ld=gold";

  /** Unoptimized, because GCC 12 miscompiles some plain serial nests at -O3. */
  public static final Build REFERENCE = gcc("-O0");

  public static final Build GCC_OPENMP = gcc("-O2", "-fopenmp", "-foffload=disable");

  /** One host thread in shared memory: it can't show a race or a transfer that is too narrow. */
  public static final Build GCC_OPENACC = gcc("-O2", "-fopenacc", "-foffload=disable");

  public static final Build CLANG_OPENMP = clang("-O3", "-fopenmp");

  /** Fails on a data race. */
  public static final Build CLANG_RACES =
      clang("-O1", "-gline-tables-only", "-fopenmp", "-fsanitize=thread");

  /**
   * Offloads to a host "device" with memory of its own, so a transfer that is too narrow changes
   * the results. AddressSanitizer's {@code memcpy} fails on one that is too wide.
   */
  public static final Build CLANG_DEVICE =
      clang("-O1", "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu")
          .withEnvironment("OMP_TARGET_OFFLOAD", "mandatory")
          .withEnvironment("LD_PRELOAD", addressSanitizer());

  /** Directives off. */
  public static final Build GCC_OFF = gcc("-O0", "-Wno-unknown-pragmas");

  /** Directives off. */
  public static final Build CLANG_OFF = clang("-O0", "-Wno-unknown-pragmas");

  /** Directives off; fails on overflow or a stray load, as in a careless guard. */
  public static final Build SANITIZED_OFF =
      GCC_OFF.withFlags("-fsanitize=address,undefined", "-fno-sanitize-recover=all");

  /** The one build that finds the most faults in a target's output. */
  public static Build checking(Target target) {
    return switch (target) {
      case OPENMP -> CLANG_RACES;
      case OPENMP_GPU -> CLANG_DEVICE;
      case OPENACC -> GCC_OPENACC;
      case API, PGI, CUDA, CODELET ->
          throw new IllegalArgumentException("no compiler builds " + target);
    };
  }

  public static Build gcc(String... flags) {
    return new Build("gcc", "g++", ImmutableList.copyOf(flags), ENVIRONMENT);
  }

  public static Build clang(String... flags) {
    return new Build("clang-19", "clang++-19", ImmutableList.copyOf(flags), ENVIRONMENT);
  }

  public Build withFlags(String... more) {
    return new Build(
        cCompiler,
        cppCompiler,
        ImmutableList.<String>builder().addAll(flags).add(more).build(),
        environment);
  }

  public Build withEnvironment(String name, String value) {
    return new Build(
        cCompiler,
        cppCompiler,
        flags,
        ImmutableMap.<String, String>builder()
            .putAll(environment)
            .put(name, value)
            .buildKeepingLast());
  }

  /** Builds under -Wall -Wextra and runs. A status other than 0 from either fails the test. */
  public Run run(Program program, String... arguments) {
    try (Scratch scratch = Scratch.create()) {
      ImmutableSet<String> warnings =
          warningsIn(compile(program, scratch.path(), "-o", "program", "-lm", LINKER));
      List<String> command = new ArrayList<>(List.of("./program"));
      command.addAll(List.of(arguments));
      Execution run = Execution.of(scratch.path(), environment, command).succeeded();
      return new Run(warnings, run.out(), run.err());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The warnings under -Wall -Wextra, without their places. The source needs no {@code main}. */
  public ImmutableSet<String> warnings(Program program) {
    return warningsIn(logOf(program));
  }

  /** The lines of the loops that the compiler says it vectorized, if the flags have it say so. */
  public ImmutableSet<String> vectorizedLines(Program program) {
    return VECTORIZED
        .matcher(logOf(program))
        .results()
        .map(match -> match.group(1))
        .collect(toImmutableSet());
  }

  private String logOf(Program program) {
    try (Scratch scratch = Scratch.create()) {
      return compile(program, scratch.path(), "-c");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return cCompiler + " " + String.join(" ", flags);
  }

  private String compile(Program program, Path directory, String... last) throws IOException {
    String name = program.path().getFileName().toString();
    Files.write(directory.resolve(name), program.bytes());
    List<String> command =
        new ArrayList<>(List.of(program.isC() ? cCompiler : cppCompiler, "-Wall", "-Wextra"));
    command.addAll(flags);
    command.addAll(List.of("-iquote", program.path().getParent().toString(), name));
    command.addAll(List.of(last));
    return Execution.of(directory, Map.of("LC_ALL", "C"), command).succeeded().err();
  }

  private static ImmutableSet<String> warningsIn(String log) {
    return WARNING
        .matcher(log)
        .results()
        .map(match -> COPY_NUMBER.matcher(match.group(1)).replaceAll("'"))
        .collect(toImmutableSet());
  }

  private static String addressSanitizer() {
    List<String> command = List.of("gcc", "-print-file-name=libasan.so");
    return Execution.of(Path.of("."), Map.of(), command).succeeded().out().strip();
  }
}
