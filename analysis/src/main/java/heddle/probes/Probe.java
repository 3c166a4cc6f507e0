package heddle.probes;

import heddle.calls.Services;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import java.util.List;
import java.util.Optional;

/**
 * A call that stands for a part of a directive. Its last three arguments are a number and two
 * addresses.
 *
 * @param scope the id of its {@link Scope}
 * @param index that of a clause, or of a {@link Scope#data} item
 */
public record Probe(int scope, Kind kind, int index) {
  /** The positions of its arguments. */
  public static final int NUMBER = 3;

  public static final int FROM = 4;
  public static final int TO = 5;

  private static final List<Kind> KINDS = List.of(Kind.values());

  static final String DECLARATION =
      "int "
          + Services.PROBE
          + "(int, int, int, long long, const volatile void *, const volatile void *)"
          + " __attribute__((__nothrow__));";

  /** The probes of a construct, in their order. */
  public enum Kind {
    BEGIN,
    /** Its number is the argument of a clause. */
    ARGUMENT,
    /** The length of a section, the address of its first element, and that after its last. */
    SECTION,
    /** Its result says whether this thread runs the statement, where only one does. */
    ENTER,
    LEAVE
  }

  public static Optional<Probe> of(Instruction call) {
    return call.callee().equals(Services.PROBE)
        ? Optional.of(new Probe(literal(call, 0), KINDS.get(literal(call, 1)), literal(call, 2)))
        : Optional.empty();
  }

  private static int literal(Instruction call, int position) {
    return ((Operand.Literal) call.operand(position)).value().intValue();
  }

  String call(String number, String from, String to) {
    return Services.PROBE
        + ("(" + scope + ", " + KINDS.indexOf(kind) + ", " + index + ", ")
        + (number + ", " + from + ", " + to + ")");
  }

  String call() {
    return call("0", "0", "0");
  }
}
