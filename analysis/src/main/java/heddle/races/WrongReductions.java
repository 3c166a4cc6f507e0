package heddle.races;

import com.google.common.collect.ImmutableSet;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.probes.Copy;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.scalars.Reductions;
import java.util.List;
import java.util.Optional;

/** Finds the {@code reduction} clauses that the text of their loops contradicts. */
final class WrongReductions {
  /** The others can stand in for each other where all values are 0 or 1. */
  private static final ImmutableSet<String> DISTINCT = ImmutableSet.of("+", "*", "min", "max");

  private WrongReductions() {}

  static List<Fault> in(Occurrence at) {
    return at.copies().stream()
        .filter(copy -> copy.kind() == Copy.Kind.REDUCTION && !copy.clauses().isEmpty())
        .filter(copy -> at.assigns(copy.home()) && !at.loops().isEmpty())
        .flatMap(copy -> faultOf(at, copy).stream())
        .toList();
  }

  private static Optional<Fault> faultOf(Occurrence at, Copy copy) {
    Home home = copy.home();
    Site loop = at.loops().get(0);
    String stated = copy.operator().orElseThrow();
    Instruction store = at.instructions().stream().filter(home::isSetBy).findFirst().orElseThrow();
    Optional<String> used = at.foldsInto(home, loop);
    if (used.isPresent()) {
      String witness =
          "the loop folds with `" + used.get() + "`, and the clause with `" + stated + "`";
      Optional<Fix> fix =
          Fixes.sharing(at, home, "reduction(" + used.get() + " : " + copy.name() + ")");
      return used.filter(
              operator ->
                  !operator.equals(stated) && DISTINCT.containsAll(List.of(operator, stated)))
          .map(any -> fault(at, copy, store, witness, fix));
    }
    if (stated.equals("+") && at.alwaysSets(home) && !at.carries(home)) {
      return Optional.of(
          fault(
              at,
              copy,
              store,
              "each iteration overwrites it, so the clause adds up the last value of each thread",
              Optional.empty()));
    }
    List<Instruction> peeks =
        at.instructions().stream()
            .filter(each -> home.isTouchedBy(each) && isKept(at.body(), each))
            .toList();
    return Reductions.operatorOf(
            at.body(),
            loop.blocks(),
            each -> home.isTouchedBy(each) && !peeks.contains(each),
            home.variable().type())
        .flatMap(any -> peeks.stream().findFirst())
        .map(
            peek ->
                fault(
                    at,
                    copy,
                    peek,
                    "it stores the total so far, of which a thread has only its own part",
                    Optional.empty()));
  }

  /** Whether a load's value goes straight into an element of an array. */
  private static boolean isKept(Body body, Instruction load) {
    return load.opcode() == Opcode.LOAD
        && body.users(load).stream()
            .anyMatch(
                user ->
                    user.opcode() == Opcode.STORE
                        && user.operand(0).equals(new Operand.Result(load.id()))
                        && body.definition(user.operand(1), Opcode.ADDRESS).isPresent());
  }

  private static Fault fault(
      Occurrence at, Copy copy, Instruction place, String witness, Optional<Fix> fix) {
    return new Fault(
        Flaw.WRONG_REDUCTION,
        copy.name(),
        List.of(at.unit().text().original(place.offset())),
        Optional.of(witness),
        fix);
  }
}
