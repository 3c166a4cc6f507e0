package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.emit.Pragma;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code #pragma api}, or PGI's dialect. Both have inclusive sections and implicit reductions. */
record PortableWording(boolean pgi) implements Wording {
  @Override
  public List<List<Pragma>> launch(Launch launch, long sharedBytes) {
    List<String> clauses =
        new ArrayList<>(Move.clauses(launch.moves(), PortableWording::opening, true));
    clauses.addAll(launch.setting().clauses(!pgi));
    List<Pragma> first =
        new ArrayList<>(List.of(new Pragma(pgi ? "acc region" : "api compute", clauses)));
    launch.loop().ifPresent(loop -> first.add(loop(loop)));
    return Stream.concat(
            Stream.of(first), launch.inner().stream().map(inner -> List.of(loop(inner))))
        .toList();
  }

  private Pragma loop(Spread loop) {
    List<String> clauses = new ArrayList<>();
    if (loop.level() != Spread.Level.LANES) {
      clauses.add("parallel" + loop.units().map(most -> "(" + most.text() + ")").orElse(""));
    }
    if (loop.level() != Spread.Level.UNITS) {
      clauses.add("vector" + loop.width().map(width -> "(" + width.text() + ")").orElse(""));
    }
    if (pgi) {
      clauses.add("independent");
    }
    clauses.addAll(Pragma.clause("private", loop.ownership().privates()));
    clauses.addAll(
        Pragma.clause(
            "cache",
            "",
            loop.mark().items(Clause.Key.CACHE).map(item -> item.base().text()).toList()));
    return new Pragma(pgi ? "acc for" : "api", clauses);
  }

  /** The directive of a loop that must keep its order. */
  Pragma sequential() {
    return new Pragma(pgi ? "acc for seq" : "api sequential", List.of());
  }

  @Override
  public Optional<Pragma> orphan(Spread loop) {
    return pgi ? Optional.empty() : Optional.of(loop(loop));
  }

  @Override
  public Pragma data(Kind kind, List<Move> moves, Setting setting) {
    String name = kind == Kind.UPDATE ? "update" : pgi ? "data region" : "data";
    return new Pragma(
        (pgi ? "acc " : "api ") + name,
        Stream.concat(
                Move.clauses(moves, PortableWording::opening, true).stream(),
                setting.clauses(!pgi && kind != Kind.UPDATE).stream())
            .toList());
  }

  private static String opening(Clause.Key key) {
    return switch (key) {
      case COPY_IN -> "copyin(";
      case COPY_OUT -> "copyout(";
      case COPY, PRESENT -> "copy(";
      case CREATE -> "local(";
      case DEVICE_POINTER -> "deviceptr(";
      case TO_HOST -> "host(";
      case TO_DEVICE -> "device(";
      default -> throw new IllegalArgumentException(key + " moves no data in this dialect");
    };
  }
}
