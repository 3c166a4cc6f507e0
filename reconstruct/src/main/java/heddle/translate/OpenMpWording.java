package heddle.translate;

import com.google.common.base.Ascii;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.directives.Notation;
import heddle.directives.Term;
import heddle.emit.Pragma;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** OpenMP, for the host's threads or for a device. */
record OpenMpWording(boolean device) implements Wording {
  /** More teams than any GPU runs at once. */
  private static final String MANY_TEAMS = "1024";

  @Override
  public List<List<Pragma>> launch(Launch launch, long sharedBytes) {
    return Stream.concat(
            Stream.of(device ? onDevice(launch) : onThreads(launch, launch.loop().orElseThrow())),
            launch.inner().stream()
                .map(lane -> new Pragma(device ? "omp parallel for" : "omp simd", lane.clauses())))
        .map(List::of)
        .toList();
  }

  private static Pragma onThreads(Launch launch, Spread loop) {
    List<String> clauses = new ArrayList<>(loop.clauses());
    if (launch.queue().isPresent()) {
      clauses.add("nowait");
      return new Pragma("omp for", clauses);
    }
    // Only `api` counts threads with the number that is meant for a GPU's units.
    loop.units()
        .filter(
            any ->
                loop.level() != Spread.Level.LANES
                    && loop.mark().path().get(0).notation() == Notation.API)
        .ifPresent(
            most ->
                clauses.add(
                    "num_threads(heddle_threads() < %1$s ? heddle_threads() : %1$s)"
                        .formatted(most.summand())));
    clauses.addAll(launch.setting().clauses(false));
    return new Pragma(
        loop.level() == Spread.Level.LANES ? "omp simd" : "omp parallel for", clauses);
  }

  private static Pragma onDevice(Launch launch) {
    List<String> clauses = new ArrayList<>();
    String name = "omp target";
    if (launch.loop().isPresent()) {
      Spread loop = launch.loop().get();
      name += launch.inner().isEmpty() ? " teams distribute parallel for" : " teams distribute";
      // Where the condition fails the host would still make teams.
      launch
          .setting()
          .condition()
          .map(
              test ->
                  "(" + test + ") ? " + loop.units().map(Term::summand).orElse(MANY_TEAMS) + " : 1")
          .or(() -> loop.units().map(Term::text))
          .ifPresent(teams -> clauses.add("num_teams(" + teams + ")"));
      clauses.add("thread_limit(" + launch.width().map(Term::text).orElse("256") + ")");
      clauses.addAll(loop.clauses());
    }
    clauses.addAll(Move.clauses(launch.moves(), OpenMpWording::opening, false));
    clauses.addAll(launch.setting().clauses(true));
    launch.queue().ifPresent(any -> clauses.add("nowait"));
    return new Pragma(name, clauses);
  }

  @Override
  public Optional<Pragma> orphan(Spread loop) {
    return device ? Optional.empty() : Optional.of(new Pragma("omp simd", loop.clauses()));
  }

  @Override
  public Pragma data(Kind kind, List<Move> moves, Setting setting) {
    return new Pragma(
        "omp target " + Ascii.toLowerCase(kind.name()).replace('_', ' '),
        Stream.concat(
                Move.clauses(moves, OpenMpWording::opening, false).stream(),
                setting.clauses(true).stream())
            .toList());
  }

  private static String opening(Clause.Key key) {
    return switch (key) {
      case COPY_IN -> "map(to: ";
      case COPY_OUT -> "map(from: ";
      case COPY -> "map(tofrom: ";
      case CREATE, PRESENT -> "map(alloc: ";
      case RELEASE -> "map(release: ";
      case TO_HOST -> "from(";
      case TO_DEVICE -> "to(";
      default -> throw new IllegalArgumentException(key + " moves no data in OpenMP");
    };
  }
}
