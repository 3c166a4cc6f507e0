package heddle.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.FileResult;
import heddle.api.Options;
import heddle.api.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds and runs CUDA output without a GPU. */
public final class Cuda {
  private static final Path EMULATOR =
      Path.of("src/test/resources/cuda/emulator.h").toAbsolutePath();
  private static final Pattern SUMMARY = Pattern.compile("launches (\\d+) in (\\d+) out (\\d+)");

  /** What an emulated device did, and the bytes that went each way. */
  public record Usage(long launches, long in, long out) {}

  private Cuda() {}

  /** With the cost model off. */
  public static Options.Builder options() {
    return Options.builder().target(Target.CUDA).minWork(0);
  }

  /**
   * Checks that the output prints what the input does: on the emulator, with no device, and with no
   * memory on it. A file of kernels beside C doesn't get the flags.
   */
  @CanIgnoreReturnValue
  public static Usage assertSameResults(Annotated annotated, String... flags) {
    return assertPrints(
        Build.REFERENCE.withFlags(flags).run(annotated.input()).out(), annotated, flags);
  }

  @CanIgnoreReturnValue
  public static Usage assertPrints(String expected, Annotated annotated, String... flags) {
    return assertPrints(expected, annotated, List.of(), flags);
  }

  /** The same with the program's arguments. */
  @CanIgnoreReturnValue
  public static Usage assertPrints(
      String expected, Annotated annotated, List<String> arguments, String... flags) {
    List<String> compiler =
        List.of(
            "g++",
            "-std=gnu++17",
            "-DHEDDLE_POOL=0",
            Build.LINKER,
            "-include",
            EMULATOR.toString(),
            "-xc++");
    try (Scratch scratch = Scratch.create()) {
      build(annotated.result(), scratch.path(), compiler, List.of("-xnone"), flags);
      Execution run = run(scratch, Map.of(), arguments, expected);
      for (String device : List.of("absent", "full")) {
        assertThat(usageOf(run(scratch, Map.of("EMULATE", device), arguments, expected)).launches())
            .isZero();
      }
      return usageOf(run);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Checks that nvcc builds the output without a warning, and that it then does without a device.
   */
  public static void assertBuildsWithNvcc(String expected, Annotated annotated, String... flags) {
    List<String> compiler =
        List.of("nvcc", "-arch=sm_90", "--expt-relaxed-constexpr", "-Werror", "all-warnings");
    try (Scratch scratch = Scratch.create()) {
      build(annotated.result(), scratch.path(), compiler, List.of(), flags);
      run(scratch, Map.of("CUDA_VISIBLE_DEVICES", ""), List.of(), expected);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void build(
      FileResult result,
      Path directory,
      List<String> compiler,
      List<String> beforeObjects,
      String... flags)
      throws IOException {
    assertThat(result.isCuda() || result.kernels().isPresent())
        .as("%s has kernels", result.path())
        .isTrue();
    Files.write(directory.resolve("kernels.cu"), result.kernels().orElse(result.output()));
    List<String> own = new ArrayList<>(List.of(flags));
    own.add("-I" + result.path().getParent());
    List<String> link = new ArrayList<>(compiler);
    link.addAll(List.of("kernels.cu", "-o", "program"));
    if (result.isCuda()) {
      link.addAll(own);
    } else {
      Files.write(directory.resolve("host.c"), result.output());
      own.addAll(0, List.of("gcc", "-c", "host.c"));
      Execution.of(directory, Map.of(), own).succeeded();
      link.addAll(beforeObjects);
      link.add("host.o");
    }
    Execution.of(directory, Map.of(), link).succeeded();
  }

  private static Execution run(
      Scratch scratch, Map<String, String> environment, List<String> arguments, String expected) {
    List<String> command = new ArrayList<>(List.of("./program"));
    command.addAll(arguments);
    Execution run = Execution.of(scratch.path(), environment, command).succeeded();
    Results.assertSame(expected, run.out());
    return run;
  }

  private static Usage usageOf(Execution run) {
    Matcher summary = SUMMARY.matcher(run.err());
    assertThat(summary.find()).as("a summary in %s", run.err()).isTrue();
    return new Usage(
        Long.parseLong(summary.group(1)),
        Long.parseLong(summary.group(2)),
        Long.parseLong(summary.group(3)));
  }
}
