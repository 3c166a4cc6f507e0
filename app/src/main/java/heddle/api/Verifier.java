package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;

import heddle.verify.Trial;
import java.util.List;
import java.util.function.Consumer;

/**
 * Builds and runs a program as it was and as Heddle annotated it, and compares the two.
 *
 * <p>Everything happens in temporary copies of one directory. No copy and no process outlives a
 * call, also if the JVM is told to exit. Bad input gives a {@link Verification#problems problem},
 * not an exception. A caller that is interrupted gets a {@link
 * java.util.concurrent.CancellationException}.
 */
public final class Verifier {
  private Verifier() {}

  /** Verifies the results that {@link Heddle#annotateAll} gave under some options. */
  public static Verification verify(List<FileResult> files, Options options, VerifyOptions how) {
    return verify(files, options, how, step -> {});
  }

  /** The same, and says in a few words what each step is before it starts. */
  public static Verification verify(
      List<FileResult> files, Options options, VerifyOptions how, Consumer<String> steps) {
    checkArgument(!files.isEmpty(), "there are no files");
    checkArgument(options.target().isBuildable(), "no compiler builds %s", options.target());
    return new Trial(options, how, steps).run(files);
  }
}
