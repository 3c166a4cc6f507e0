package heddle.verify;

import com.google.common.io.Resources;
import heddle.api.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Builds and runs {@code calibrate.c}, whose output is a machine profile. */
public final class Calibration {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private Calibration() {}

  public static byte[] source() throws IOException {
    return Resources.toByteArray(Resources.getResource(Calibration.class, "calibrate.c"));
  }

  public static byte[] run(Target target, List<String> compiler) throws IOException {
    try (Scratch scratch = new Scratch()) {
      String program = scratch.fresh("-calibrate").toString();
      List<String> build = new ArrayList<>(compiler);
      build.addAll(
          switch (target) {
            case OPENMP -> List.of("-fopenmp");
            case OPENMP_GPU -> List.of("-fopenmp", "-DOFFLOAD");
            case OPENACC -> List.of("-fopenmp", "-fopenacc");
            case API, PGI, CUDA, CODELET ->
                throw new IllegalArgumentException("no compiler builds " + target);
          });
      build.addAll(List.of(Files.write(scratch.fresh(".c"), source()).toString(), "-o", program));
      Processes processes = new Processes(scratch, LIMIT);
      succeed(compiler.get(0), processes.run(build, Path.of("").toAbsolutePath(), Map.of()));
      return Files.readAllBytes(succeed("the measuring program", processes.run(List.of(program))));
    }
  }

  private static Path succeed(String what, Exit exit) throws IOException {
    if (exit.failure().isPresent()) {
      throw new IOException(what + " " + exit.failure().get() + exit.lastWords());
    }
    return exit.out();
  }
}
