package heddle.api;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What became of one file. Immutable. */
@SuppressWarnings("serial") // The serial form only travels to and from a worker of the same build.
public final class FileResult implements Serializable {
  private final Path path;
  private final byte[] input;
  private final byte[] output;
  private final Optional<Failure> failure;
  private final List<String> notes;
  private final List<LoopResult> loops;
  private final Statistics statistics;
  private final Instrumentation instrumentation;
  private final Symbols symbols;
  private final List<ConstructResult> constructs;
  private final Optional<byte[]> kernels;
  private final boolean cuda;
  private final SortedMap<String, byte[]> companions;

  private FileResult(
      Path path,
      byte[] input,
      byte[] output,
      Optional<Failure> failure,
      List<String> notes,
      List<LoopResult> loops,
      Statistics statistics,
      Instrumentation instrumentation,
      Symbols symbols,
      List<ConstructResult> constructs) {
    this.kernels = Optional.empty();
    this.cuda = false;
    this.companions = new TreeMap<>();
    this.path = path;
    this.input = input.clone();
    this.output = output.clone();
    this.failure = failure;
    this.notes = List.copyOf(notes);
    this.loops = List.copyOf(loops);
    this.statistics = statistics;
    this.instrumentation = instrumentation;
    this.symbols = symbols;
    this.constructs = List.copyOf(constructs);
  }

  private FileResult(
      FileResult other,
      Instrumentation instrumentation,
      Symbols symbols,
      Optional<byte[]> kernels,
      boolean cuda,
      Map<String, byte[]> companions) {
    this.path = other.path;
    this.input = other.input;
    this.output = other.output;
    this.failure = other.failure;
    this.notes = other.notes;
    this.loops = other.loops;
    this.statistics = other.statistics;
    this.constructs = other.constructs;
    this.instrumentation = instrumentation;
    this.symbols = symbols;
    this.kernels = kernels.map(byte[]::clone);
    this.cuda = cuda;
    this.companions = copyOf(companions);
  }

  /** Internal: the result for a file that was annotated. */
  public static FileResult annotated(
      Path path,
      byte[] input,
      byte[] output,
      List<String> notes,
      List<LoopResult> loops,
      Statistics statistics) {
    return new FileResult(
        path,
        input,
        output,
        Optional.empty(),
        notes,
        loops,
        statistics,
        Instrumentation.NONE,
        Symbols.NONE,
        List.of());
  }

  /** Internal: the result for a file that was checked. */
  public static FileResult checked(
      Path path, byte[] input, byte[] fixed, List<String> notes, List<ConstructResult> constructs) {
    return new FileResult(
        path,
        input,
        fixed,
        Optional.empty(),
        notes,
        List.of(),
        Statistics.NONE,
        Instrumentation.NONE,
        Symbols.NONE,
        constructs);
  }

  /** Internal: the result for a file that was stripped. */
  public static FileResult stripped(Path path, byte[] input, byte[] output) {
    return annotated(path, input, output, List.of(), List.of(), Statistics.NONE);
  }

  /** Internal: the result for a file that has no output. */
  public static FileResult failed(Path path, byte[] input, Failure failure) {
    return new FileResult(
        path,
        input,
        input,
        Optional.of(failure),
        List.of(),
        List.of(),
        Statistics.NONE,
        Instrumentation.NONE,
        Symbols.NONE,
        List.of());
  }

  /** Internal: the same result, with what verification needs. */
  public FileResult with(Instrumentation instrumentation) {
    return new FileResult(this, instrumentation, symbols, kernels, cuda, companions);
  }

  /** Internal: the same result, with what ties the file to others. */
  public FileResult with(Symbols symbols) {
    return new FileResult(this, instrumentation, symbols, kernels, cuda, companions);
  }

  /** Internal: the same result, with CUDA in its output or beside it. */
  public FileResult withCuda(boolean inOutput, Optional<byte[]> beside) {
    return new FileResult(this, instrumentation, symbols, beside, inOutput, companions);
  }

  /** Internal: the same result, with the files of its codelets. */
  public FileResult withCompanions(Map<String, byte[]> files) {
    return new FileResult(this, instrumentation, symbols, kernels, cuda, files);
  }

  private static SortedMap<String, byte[]> copyOf(Map<String, byte[]> files) {
    SortedMap<String, byte[]> copy = new TreeMap<>(files);
    copy.replaceAll((name, bytes) -> bytes.clone());
    return copy;
  }

  /** Internal: what ties the file to others. */
  public Symbols symbols() {
    return symbols;
  }

  /** Internal: what verification needs. */
  public Instrumentation instrumentation() {
    return instrumentation;
  }

  /** The file's path as it was given. */
  public Path path() {
    return path;
  }

  /** The bytes that the loops' lines and columns refer to; none if it wasn't source text. */
  public byte[] input() {
    return input.clone();
  }

  /** The new contents of the file; after a failure, the same as {@link #input}. */
  public byte[] output() {
    return output.clone();
  }

  /** Whether the output has kernels, so that it belongs in a {@code .cu} file. */
  public boolean isCuda() {
    return cuda;
  }

  /** The contents of a {@code .cu} file that the output, which is still C, must be linked with. */
  public Optional<byte[]> kernels() {
    return kernels.map(byte[]::clone);
  }

  /**
   * For {@link Target#CODELET}, the sources of the plug-ins and of the run time, by their paths
   * from the output's directory.
   */
  public SortedMap<String, byte[]> companions() {
    return copyOf(companions);
  }

  /** Whether the output differs from the input. */
  public boolean changed() {
    return !Arrays.equals(input, output);
  }

  public Optional<Failure> failure() {
    return failure;
  }

  /** Remarks about the file as a whole. */
  public List<String> notes() {
    return notes;
  }

  /** The file's loops in source order. */
  public List<LoopResult> loops() {
    return loops;
  }

  /** The directives of a file that was checked, in source order. */
  public List<ConstructResult> constructs() {
    return constructs;
  }

  public Statistics statistics() {
    return statistics;
  }

  /** Whether a fault in Heddle cost the file or one of its loops. */
  public boolean internalFault() {
    return failure.filter(cause -> cause.kind() == Failure.Kind.INTERNAL).isPresent()
        || loops.stream().anyMatch(LoopResult::internalFault);
  }
}
