package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** How to build, run and compare the original and the output. Start from {@link #builder}. */
public final class VerifyOptions {
  private final Builder values;

  private VerifyOptions(Builder builder) {
    values = builder.copy();
  }

  /** Starts from the command line's defaults, but for the compilers: {@code cc} and {@code c++}. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * The directory in whose copies everything is built and run. If empty, the current one if it
   * holds all the files, and otherwise the deepest that does.
   */
  public Optional<Path> root() {
    return values.root;
  }

  /** The C compiler, one word an element. */
  public List<String> cc() {
    return values.cc;
  }

  /** The C++ compiler, one word an element. */
  public List<String> cxx() {
    return values.cxx;
  }

  /**
   * What the compiler gets beside {@link Options#compilerFlags}, unless {@link #build} is given.
   */
  public List<String> flags() {
    return values.flags;
  }

  /** The flags that switch directives on; none for {@code -fopenmp} or {@code -fopenacc}. */
  public List<String> parallelFlags() {
    return values.parallelFlags;
  }

  /**
   * A shell command that builds the program, with {@code $CC}, {@code $CXX} or {@code
   * $HEDDLE_FLAGS}.
   */
  public Optional<String> build() {
    return values.build;
  }

  /** A shell command that runs the program. One that Heddle built is {@code $HEDDLE_PROGRAM}. */
  public Optional<String> run() {
    return values.run;
  }

  /** The program's arguments, unless {@link #run} is given. */
  public List<String> arguments() {
    return values.arguments;
  }

  /** Files that the program writes, below the root, to compare as well as what it prints. */
  public List<Path> compared() {
    return values.compared;
  }

  /** Lines in which any of these is found aren't compared. */
  public List<Pattern> ignored() {
    return values.ignored;
  }

  /** By what part of the larger two floating-point numbers may differ. */
  public double tolerance() {
    return values.tolerance;
  }

  /** By how much more they may differ, which matters near zero. */
  public double absoluteTolerance() {
    return values.absoluteTolerance;
  }

  /** How often each program is run, compared and timed. */
  public int runs() {
    return values.runs;
  }

  /** The value of {@code OMP_NUM_THREADS}; empty to leave it as it is. */
  public OptionalInt threads() {
    return values.threads;
  }

  /** The longest that one build or one run may take. */
  public Duration timeout() {
    return values.timeout;
  }

  /** Whether the output also runs under ThreadSanitizer, which needs Clang. */
  public boolean threadSanitizer() {
    return values.threadSanitizer;
  }

  /** Whether the original's time is measured by loop. */
  public boolean profile() {
    return values.profile;
  }

  /**
   * Collects options. Each is described at its accessor in {@link VerifyOptions}. A value that
   * makes no sense gives an {@link IllegalArgumentException}.
   */
  public static final class Builder {
    private Optional<Path> root = Optional.empty();
    private List<String> cc = List.of("cc");
    private List<String> cxx = List.of("c++");
    private List<String> flags = List.of("-O2");
    private List<String> parallelFlags = List.of();
    private Optional<String> build = Optional.empty();
    private Optional<String> run = Optional.empty();
    private List<String> arguments = List.of();
    private List<Path> compared = List.of();
    private List<Pattern> ignored = List.of();
    private double tolerance = 1e-6;
    private double absoluteTolerance;
    private int runs = 3;
    private OptionalInt threads = OptionalInt.empty();
    private Duration timeout = Duration.ofMinutes(10);
    private boolean threadSanitizer;
    private boolean profile;

    private Builder() {}

    @CanIgnoreReturnValue
    public Builder root(Path root) {
      this.root = Optional.of(root);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder cc(List<String> cc) {
      checkArgument(!cc.isEmpty(), "the C compiler's name is empty");
      this.cc = List.copyOf(cc);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder cxx(List<String> cxx) {
      checkArgument(!cxx.isEmpty(), "the C++ compiler's name is empty");
      this.cxx = List.copyOf(cxx);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder flags(List<String> flags) {
      this.flags = List.copyOf(flags);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder parallelFlags(List<String> parallelFlags) {
      this.parallelFlags = List.copyOf(parallelFlags);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder buildCommand(String command) {
      checkArgument(!command.isBlank(), "the build command is empty");
      build = Optional.of(command);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder runCommand(String command) {
      checkArgument(!command.isBlank(), "the run command is empty");
      run = Optional.of(command);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder arguments(List<String> arguments) {
      this.arguments = List.copyOf(arguments);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder compared(List<Path> compared) {
      for (Path file : compared) {
        checkArgument(
            !file.isAbsolute() && !file.normalize().startsWith(".."),
            "a file to compare must be named from the root, and lie below it: %s",
            file);
      }
      this.compared = List.copyOf(compared);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder ignored(List<Pattern> ignored) {
      this.ignored = List.copyOf(ignored);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder tolerance(double tolerance) {
      this.tolerance = checkTolerance(tolerance);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder absoluteTolerance(double absoluteTolerance) {
      this.absoluteTolerance = checkTolerance(absoluteTolerance);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder runs(int runs) {
      checkArgument(runs > 0, "the number of runs must be 1 or more");
      this.runs = runs;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder threads(int threads) {
      checkArgument(threads > 0, "the number of threads must be 1 or more");
      this.threads = OptionalInt.of(threads);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder timeout(Duration timeout) {
      checkArgument(timeout.toMillis() > 0, "the time limit must be more than 0");
      this.timeout = timeout;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder threadSanitizer(boolean threadSanitizer) {
      this.threadSanitizer = threadSanitizer;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder profile(boolean profile) {
      this.profile = profile;
      return this;
    }

    /** Throws {@link IllegalArgumentException} if the options contradict each other. */
    public VerifyOptions build() {
      checkArgument(build.isEmpty() || run.isPresent(), "a build command needs a run command");
      checkArgument(
          run.isEmpty() || arguments.isEmpty(), "with a run command, the arguments belong in it");
      return new VerifyOptions(this);
    }

    private static double checkTolerance(double value) {
      checkArgument(Double.isFinite(value) && value >= 0, "a tolerance must be a number from 0 up");
      return value;
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.root = root;
      copy.cc = cc;
      copy.cxx = cxx;
      copy.flags = flags;
      copy.parallelFlags = parallelFlags;
      copy.build = build;
      copy.run = run;
      copy.arguments = arguments;
      copy.compared = compared;
      copy.ignored = ignored;
      copy.tolerance = tolerance;
      copy.absoluteTolerance = absoluteTolerance;
      copy.runs = runs;
      copy.threads = threads;
      copy.timeout = timeout;
      copy.threadSanitizer = threadSanitizer;
      copy.profile = profile;
      return copy;
    }
  }
}
