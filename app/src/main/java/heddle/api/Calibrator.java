package heddle.api;

import heddle.verify.Calibration;
import java.io.IOException;
import java.util.List;

/** Measures a {@link Machine}, with a small C program that prints the profile. */
public final class Calibrator {
  private Calibrator() {}

  /** That program, for a machine that has no Java. Its first comment says how to build it. */
  public static byte[] source() throws IOException {
    return Calibration.source();
  }

  /**
   * Builds and runs the program here, which takes a few seconds, and gives the profile's file.
   *
   * @param compiler a C compiler and its flags, with those that name the GPU if the target has one
   * @throws IOException if it doesn't build or run; the message has its last words
   */
  public static byte[] measure(Target target, List<String> compiler) throws IOException {
    return Calibration.run(target, compiler);
  }
}
