package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Item;
import heddle.directives.Notation;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a construct's data clauses, and refuses those that a target can't take. */
record StatedData(Family family, Marks marks, Facts facts, Aim aim, Draft draft) {
  /** {@code held} is what the constructs around it keep on the device. */
  List<Move> of(Construct construct, List<Move> held) throws Objection {
    List<Move> moves = new ArrayList<>();
    for (Clause clause : construct.clauses()) {
      boolean update = clause.key() == Clause.Key.TO_HOST || clause.key() == Clause.Key.TO_DEVICE;
      if (!update && !clause.key().isData()) {
        continue;
      }
      checkExpressible(clause);
      for (Item item : clause.items()) {
        Move move = new Move(clause.key(), item.base().text(), item.root(), item.extents());
        if (isBarePointer(item) && clause.key() != Clause.Key.DEVICE_POINTER) {
          completed(move, item, construct, held).ifPresent(moves::add);
        } else {
          Move rows = update ? move : inWholeRows(move, item, construct);
          moves.add(
              update ? rows : new Sections(construct, family, marks, facts, draft).checked(rows));
        }
      }
    }
    return merged(moves);
  }

  private void checkExpressible(Clause clause) throws Objection {
    boolean expressible =
        switch (clause.key()) {
          case DELETE -> false;
          case DEVICE_POINTER ->
              aim.notation() != Notation.OPENMP
                  && aim != Aim.API
                  && clause.name().equals("deviceptr");
          default -> !clause.words().contains("always");
        };
    if (!expressible
        || (aim.infers()
            && clause.items().stream()
                .flatMap(item -> item.extents().stream())
                .anyMatch(extent -> extent.length().isEmpty()))) {
      throw new Objection(
          clause.range().start(),
          aim.notation().title() + " can't express `" + clause.text() + "`");
    }
  }

  private static boolean isBarePointer(Item item) {
    return item.extents().isEmpty()
        && item.variable().filter(each -> each.type() instanceof CType.Pointer).isPresent();
  }

  /** A bare pointer means the section that a construct around it states. */
  private Optional<Move> completed(Move move, Item item, Construct construct, List<Move> held)
      throws Objection {
    Optional<Move> outer =
        held.stream()
            .filter(each -> each.name().equals(move.name()) && each.root().equals(move.root()))
            .findFirst();
    if (move.key() == Clause.Key.PRESENT
        && (outer.isPresent() || family.findsData(construct, facts))) {
      return Optional.empty();
    }
    if (aim.infers()) {
      return Optional.of(move);
    }
    if (outer.isEmpty() || !Needs.isStable(outer.get(), construct, facts)) {
      throw new Objection(
          item.range().start(), "`" + move.name() + "` is a pointer with no section");
    }
    return Optional.of(move.over(outer.get().extents()));
  }

  /**
   * A section must be one piece of memory, and what is only in part copied out must go in first.
   */
  private Move inWholeRows(Move move, Item item, Construct construct) throws Objection {
    List<Item.Extent> extents = move.extents();
    if (extents.size() < 2) {
      return move;
    }
    CType type = item.variable().map(Variable::type).orElse(new CType.Other(-1));
    type =
        type instanceof CType.Pointer pointer
            ? pointer.target()
            : type instanceof CType.Array array ? array.element() : type;
    boolean whole = true;
    for (Item.Extent extent : extents.subList(1, extents.size())) {
      if (!(type instanceof CType.Array row)) {
        throw new Objection(
            item.range().start(), "`" + item.text() + "` is not one piece of memory");
      }
      whole &=
          extent.start().constant().equals(Optional.of(BigInteger.ZERO))
              && extent.length().stream()
                  .allMatch(
                      length ->
                          length.constant().equals(Optional.of(BigInteger.valueOf(row.length()))));
      type = row.element();
    }
    Move rows = move.over(extents.subList(0, 1));
    if (whole || construct.is(Kind.EXIT_DATA)) {
      return rows;
    }
    if (construct.is(Kind.ENTER_DATA)) {
      return rows.as(Clause.Key.COPY_IN);
    }
    return move.key() == Clause.Key.COPY_OUT ? rows.as(Clause.Key.COPY) : rows;
  }

  /** No directive may name the same data twice. */
  private static List<Move> merged(List<Move> moves) {
    Map<List<Object>, Move> byData = new LinkedHashMap<>();
    for (Move move : moves) {
      byData.merge(
          List.of(
              move.name(),
              Move.clauses(List.of(move), key -> "", false),
              move.key() == Clause.Key.TO_HOST),
          move,
          (first, second) -> first.key() == second.key() ? first : first.as(Clause.Key.COPY));
    }
    return List.copyOf(byData.values());
  }
}
