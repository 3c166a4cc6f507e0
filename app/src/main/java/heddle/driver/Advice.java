package heddle.driver;

import heddle.diagnostic.Cause;
import java.util.Optional;

/**
 * What would unblock a refused loop. A cause's hint is an edit that surely does, so every remark
 * shows it. The other causes take some thought, and only reports give the usual way out.
 */
final class Advice {
  private Advice() {}

  static Optional<String> on(Cause cause) {
    String advice = cause.hint().isEmpty() ? usualWayOut(cause) : cause.hint();
    return Optional.of(advice).filter(text -> !text.isEmpty());
  }

  private static String usualWayOut(Cause cause) {
    return switch (cause) {
      case DEPENDENCE ->
          "move the statements that conflict to a loop of their own; or, if iterations need only the old values, write the new ones to a second array";
      case CARRIED_SCALAR ->
          "compute the variable from the counter, or make it a reduction with one operator that nothing else in the loop reads";
      case CONDITIONAL_LAST_VALUE -> "write each assignment out as `name = value`";
      case UNCOUNTED -> "compute the number of iterations before the loop, and count up to it";
      case RECURSION -> "rewrite the callee with a loop";
      case ERRNO -> "test the arguments or the results, and not errno or the flags";
      case ORDERED_ACCESS -> "work on a plain variable, and access the other one outside the loop";
      case UNSUPPORTED, NOT_ON_DEVICE -> "move that part out of the loop";
      case TOO_COMPLEX -> "split the loop into several, each with a part of the work";
      case INDIRECT_SUBSCRIPT ->
          "store the subscripts in an integer array first, which a guard can inspect";
      case UNDECIDED -> "make the subscripts linear in the counters";
      case FOLDED_MACRO -> "keep the macro defined, with the same value, down to the loop";
      case UNCOPYABLE -> "move the label, the static variable or the whole `#if` out of the loop";
      case PREPROCESSOR -> "move the `#define`, `#undef` or `#include` above the function";
      case INEXACT_TRANSFER ->
          "touch the array's first and last elements whatever the data, or declare it with its size";
      default -> "";
    };
  }
}
