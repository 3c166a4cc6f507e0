package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.files.RealPath;
import heddle.project.Arguments;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How to annotate. Immutable; start from {@link #builder}. */
@SuppressWarnings("serial") // The serial form only travels to and from a worker of the same build.
public final class Options implements Serializable {
  private static final int MAX_TILE = 256;

  private final Target target;
  private final boolean accKernels;
  private final Set<CudaTuning> cudaWithout;
  private final boolean keepsName;
  private final boolean exactFloat;
  private final boolean wholeProgram;
  private final OptionalLong minWork;
  private final Optional<Machine> machine;
  private final boolean twoVersions;
  private final Optional<Boolean> restructure;
  private final ImmutableMap<String, Integer> tiles;
  private final List<Path> linked;
  private final Limits limits;
  private final List<String> functions;
  private final List<String> compilerFlags;
  private final Map<Path, List<CompileCommand>> commands;

  private Options(Builder builder) {
    target = builder.target;
    accKernels = builder.accKernels;
    cudaWithout = builder.cudaWithout;
    keepsName = builder.keepsName;
    exactFloat = builder.exactFloat;
    wholeProgram = builder.wholeProgram;
    minWork = builder.minWork;
    machine = builder.machine;
    twoVersions = builder.twoVersions;
    restructure = builder.restructure;
    tiles = builder.tiles;
    linked = builder.linked;
    limits = builder.limits;
    functions = builder.functions;
    compilerFlags = builder.compilerFlags;
    commands = builder.commands;
  }

  /** Starts from the command line's defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts from these options. */
  public Builder toBuilder() {
    Builder builder =
        builder()
            .target(target)
            .accKernels(accKernels)
            .cudaWithout(cudaWithout)
            .keepsName(keepsName)
            .exactFloat(exactFloat)
            .wholeProgram(wholeProgram)
            .twoVersions(twoVersions)
            .tiles(tiles)
            .linked(linked)
            .limits(limits)
            .functions(functions)
            .compilerFlags(compilerFlags);
    builder.commands = commands;
    minWork.ifPresent(builder::minWork);
    machine.ifPresent(builder::machine);
    restructure.ifPresent(builder::restructure);
    return builder;
  }

  public Target target() {
    return target;
  }

  /** Whether OpenACC is spelled with {@code kernels} rather than {@code parallel loop}. */
  public boolean accKernels() {
    return accKernels;
  }

  /** What {@link Target#CUDA} does without. */
  public Set<CudaTuning> cudaWithout() {
    return cudaWithout;
  }

  /**
   * Whether the output must do under the input's name. For {@link Target#CUDA}, C then stays C, and
   * its kernels go to a file of their own.
   */
  public boolean keepsName() {
    return keepsName;
  }

  /** Whether floating-point reductions must keep their order. */
  public boolean exactFloat() {
    return exactFloat;
  }

  /** Whether the files of a run are all the code that calls their functions. */
  public boolean wholeProgram() {
    return wholeProgram;
  }

  /** The least work worth a directive: empty for the target's default, 0 for no cost model. */
  public OptionalLong minWork() {
    return minWork;
  }

  /** The profile of the computer that will run the output; empty for cautious defaults. */
  public Optional<Machine> machine() {
    return machine;
  }

  /** What one file may take. */
  public Limits limits() {
    return limits;
  }

  /** Sources that loops may call into, but that aren't annotated and get no result. */
  public List<Path> linked() {
    return linked;
  }

  /** Whether a guarded loop is copied wherever it can be: faster, but longer to read. */
  public boolean twoVersions() {
    return twoVersions;
  }

  /**
   * Whether nests may get a new order. If nobody has said, only {@code heddle cc} gives them one.
   */
  public Optional<Boolean> restructure() {
    return restructure;
  }

  /**
   * The edge of the tiles in some functions, by patterns of their names. Their nests are then
   * restructured wherever that is possible, and with an edge of 0 nowhere.
   */
  public Map<String, Integer> tiles() {
    return tiles;
  }

  /** What {@link #tiles} has for a function's own name, or else for the first pattern that fits. */
  public OptionalInt tileOf(String function) {
    return Stream.concat(
            Stream.ofNullable(tiles.get(function)),
            Maps.filterKeys(tiles, glob -> matches(glob, function)).values().stream())
        .mapToInt(Integer::intValue)
        .findFirst();
  }

  /** Patterns for the names of the functions to annotate; none selects every function. */
  public List<String> functions() {
    return functions;
  }

  /** Whether {@link #functions} selects a name: {@code *} is any text, {@code ?} one character. */
  public boolean selects(String function) {
    return functions.isEmpty() || functions.stream().anyMatch(glob -> matches(glob, function));
  }

  /** Clang's arguments, such as {@code -I}, {@code -D} and {@code -std=}, one an element. */
  public List<String> compilerFlags() {
    return compilerFlags;
  }

  /**
   * How a build compiles each source, by its real path, in sorted order. {@link #compilerFlags} win
   * over these flags. A file with several commands gets only text that is right under each, and a
   * file with none borrows those of the nearest one in its language.
   */
  public Map<Path, List<CompileCommand>> commands() {
    return commands;
  }

  private static boolean matches(String glob, String name) {
    return name.matches(Pattern.quote(glob).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
  }

  /** Collects options. Each is described at its accessor in {@link Options}. */
  public static final class Builder {
    private Target target = Target.OPENMP;
    private boolean accKernels;
    private Set<CudaTuning> cudaWithout = Set.of();
    private boolean keepsName;
    private boolean exactFloat;
    private boolean wholeProgram;
    private OptionalLong minWork = OptionalLong.empty();
    private Optional<Machine> machine = Optional.empty();
    private Limits limits = Limits.DEFAULT;
    private List<Path> linked = List.of();
    private boolean twoVersions;
    private Optional<Boolean> restructure = Optional.empty();
    private ImmutableMap<String, Integer> tiles = ImmutableMap.of();
    private List<String> functions = List.of();
    private List<String> compilerFlags = List.of();
    private Map<Path, List<CompileCommand>> commands = Map.of();

    private Builder() {}

    @CanIgnoreReturnValue
    public Builder target(Target target) {
      this.target = target;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder accKernels(boolean accKernels) {
      this.accKernels = accKernels;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder cudaWithout(Set<CudaTuning> tunings) {
      this.cudaWithout = Set.copyOf(tunings);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder keepsName(boolean keepsName) {
      this.keepsName = keepsName;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder exactFloat(boolean exactFloat) {
      this.exactFloat = exactFloat;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder wholeProgram(boolean wholeProgram) {
      this.wholeProgram = wholeProgram;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder minWork(long minWork) {
      checkArgument(minWork >= 0, "minWork is negative: %s", minWork);
      this.minWork = OptionalLong.of(minWork);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder machine(Machine machine) {
      this.machine = Optional.of(machine);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder limits(Limits limits) {
      this.limits = limits;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder linked(List<Path> linked) {
      this.linked = List.copyOf(linked);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder twoVersions(boolean twoVersions) {
      this.twoVersions = twoVersions;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder restructure(boolean restructure) {
      this.restructure = Optional.of(restructure);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder tiles(Map<String, Integer> tiles) {
      tiles.forEach(
          (function, edge) ->
              checkArgument(
                  edge == 0 || (edge >= 2 && edge <= MAX_TILE),
                  "the tile of '%s' must be 0, or from 2 to %s",
                  function,
                  MAX_TILE));
      this.tiles = ImmutableMap.copyOf(tiles);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder functions(List<String> functions) {
      this.functions = List.copyOf(functions);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder compilerFlags(List<String> compilerFlags) {
      this.compilerFlags = List.copyOf(compilerFlags);
      return this;
    }

    /** Adds flags that win over those so far: their directories are searched first. */
    @CanIgnoreReturnValue
    public Builder overridingFlags(List<String> flags) {
      return compilerFlags(Arguments.overridden(compilerFlags, flags));
    }

    @CanIgnoreReturnValue
    public Builder commands(Map<Path, List<CompileCommand>> commands) {
      Map<Path, List<CompileCommand>> real = new TreeMap<>();
      commands.forEach(
          (file, own) ->
              real.merge(
                  RealPath.of(file),
                  List.copyOf(own),
                  (some, more) -> Stream.concat(some.stream(), more.stream()).toList()));
      this.commands = ImmutableMap.copyOf(real);
      return this;
    }

    /** Throws {@link IllegalArgumentException} if the options contradict each other. */
    public Options build() {
      checkArgument(!accKernels || target == Target.OPENACC, "accKernels needs the OPENACC target");
      return new Options(this);
    }
  }
}
