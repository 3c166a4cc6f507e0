package heddle.translate;

import com.google.common.base.Ascii;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.directives.Term;
import heddle.emit.Pragma;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** OpenACC, in the shapes that GCC runs well. */
record OpenAccWording() implements Wording {
  private static final int WARP = 32;

  /** What GCC needs in shared memory beside the arrays. */
  private static final long FRAME_BYTES = 2 << 10;

  /** GCC keeps a gang's arrays in shared memory twice, unless the gang is one warp. */
  static boolean fitsOnlyOneWarp(long sharedBytes) {
    return 2 * sharedBytes + FRAME_BYTES > SHARED_BYTES;
  }

  @Override
  public List<List<Pragma>> launch(Launch launch, long sharedBytes) {
    boolean narrow = fitsOnlyOneWarp(sharedBytes);
    // GCC totals quickly only within a warp, so a wider gang is made of workers.
    boolean workers =
        !narrow
            && launch.inner().stream().anyMatch(lane -> !lane.ownership().reductions().isEmpty());
    List<String> clauses = new ArrayList<>();
    if (launch.loop().isPresent()) {
      Spread loop = launch.loop().get();
      clauses.addAll(launch.inner().isEmpty() ? List.of("gang", "vector") : List.of("gang"));
      loop.units().ifPresent(most -> clauses.add("num_gangs(" + most.text() + ")"));
    } else {
      clauses.add("num_gangs(1)");
    }
    if (workers) {
      clauses.add("num_workers(" + launch.width().map(OpenAccWording::warpsIn).orElse("4") + ")");
    }
    if (launch.loop().isPresent() || !launch.inner().isEmpty()) {
      clauses.add(
          "vector_length("
              + (narrow || workers ? WARP : launch.width().map(Term::text).orElse("128"))
              + ")");
    }
    launch.loop().ifPresent(loop -> clauses.addAll(loop.clauses()));
    clauses.addAll(Pragma.clause("firstprivate", launch.values()));
    clauses.addAll(Move.clauses(launch.moves(), OpenAccWording::opening, false));
    clauses.addAll(launch.setting().clauses(false));
    launch.queue().ifPresent(number -> clauses.add("async(" + number + ")"));
    return Stream.concat(
            Stream.of(
                new Pragma(
                    launch.loop().isPresent() ? "acc parallel loop" : "acc parallel", clauses)),
            launch.inner().stream()
                .map(
                    lane ->
                        new Pragma(
                            workers ? "acc loop worker vector" : "acc loop vector",
                            lane.clauses())))
        .map(List::of)
        .toList();
  }

  private static String warpsIn(Term width) {
    return width.form() == Term.Form.LITERAL && width.constant().isPresent()
        ? Long.toString((width.constant().get().longValue() + WARP - 1) / WARP)
        : "(" + width.plus(WARP - 1).text() + ") / " + WARP;
  }

  @Override
  public Optional<Pragma> orphan(Spread loop) {
    return Optional.empty();
  }

  @Override
  public Pragma data(Kind kind, List<Move> moves, Setting setting) {
    return new Pragma(
        "acc " + Ascii.toLowerCase(kind.name()).replace('_', ' '),
        Stream.concat(
                Move.clauses(moves, OpenAccWording::opening, false).stream(),
                setting.clauses(false).stream())
            .toList());
  }

  private static String opening(Clause.Key key) {
    return switch (key) {
      case COPY_IN -> "copyin(";
      case COPY_OUT -> "copyout(";
      case COPY -> "copy(";
      case CREATE -> "create(";
      case PRESENT -> "present(";
      case RELEASE -> "delete(";
      case DEVICE_POINTER -> "deviceptr(";
      case TO_HOST -> "self(";
      case TO_DEVICE -> "device(";
      default -> throw new IllegalArgumentException(key + " moves no data in OpenACC");
    };
  }
}
