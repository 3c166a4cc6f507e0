package heddle.diagnostic;

import java.util.List;
import java.util.Locale;

/**
 * Every reason to leave a loop alone. A code is the constant's name in lower case with hyphens. It
 * reaches reports, so a constant keeps its name for ever.
 */
public enum Cause {
  DEPENDENCE("%s", ""),
  CARRIED_SCALAR("`%s` carries a value from one iteration to the next", ""),
  CONDITIONAL_LAST_VALUE("`%s` is used after the loop, and only some iterations set it", ""),
  FLOAT_ORDER(
      "threads would reorder the floating-point operations on `%s`", "leave out --exact-float"),
  EARLY_EXIT("the loop can end early", "test for the exit in a loop of its own"),
  UNCOUNTED("the number of iterations isn't known when the loop starts", ""),
  UNKNOWN_CALL(
      "it calls `%s`, whose effects aren't known",
      "give Heddle the file that defines it too, or move the call out of the loop"),
  INDIRECT_CALL("it calls through a pointer, or runs assembly", "call the function by name"),
  RECURSION("it calls `%s`, which is recursive and touches memory", ""),
  ERRNO("`%s` may set errno or a floating-point flag, and this function reads them", ""),
  ORDERED_ACCESS("it has a volatile or atomic access", ""),
  THREAD_LOCAL("it uses thread-local data", "copy the value to a local variable before the loop"),
  UNSUPPORTED("it uses %s, which Heddle doesn't model", ""),
  TOO_COMPLEX("with the functions that it calls, it is too large to analyse", ""),
  UNKNOWN_POINTER(
      "it goes through a pointer that may change from one iteration to the next",
      "index one array that is fixed before the loop"),
  INDIRECT_SUBSCRIPT("a subscript of `%s` depends on data, so two iterations may meet", ""),
  MAY_OVERLAP(
      "`%s` may overlap `%s`, and their bounds can't be tested before the loop",
      "declare the pointer that is written `restrict`, if that is true"),
  MAY_WRAP(
      "a counter or a subscript may wrap around, or leave its row",
      "compute it in int, long or size_t"),
  UNDECIDED("Heddle could neither prove nor refute that iterations share an element of `%s`", ""),
  NO_GUARD(
      "the test that would make it safe can't be evaluated before the loop",
      "copy its bounds and pointers to local variables before it"),
  FOLDED_MACRO("it depends on a macro whose value can't be tested here", ""),
  GENERIC("it is in a template or a constexpr function", ""),
  NEVER_REPEATS("in this build it never reaches a second iteration", ""),
  HAS_DIRECTIVE("`#pragma %s` already applies to it, or to code that it runs", ""),
  SPARED("a `heddle: off` comment covers it, or a loop inside it", "remove the comment"),
  UNMARKED("no directive that can be translated marks it as parallel", ""),
  NOT_CANONICAL(
      "directives need a `for` with one integer counter, a plain comparison and a fixed step",
      "write it as `for (i = a; i < b; i += c)`"),
  IN_MACRO("it is part of a macro, where a directive can't go", "write the loop out"),
  TOO_SMALL("it has too little work to pay for %s", "lower --min-work to annotate it anyway"),
  SHARED_SCRATCH(
      "each thread needs its own `%s`, and no copy can take its name here",
      "declare it inside the loop"),
  MACRO_IN_DIRECTIVE("`%s` is a macro here, and the directive needs that word", "rename the macro"),
  UNCOPYABLE("its guard needs a second copy of it, and %s can't be copied", ""),
  PREPROCESSOR("its function defines or includes something between conditional lines", ""),
  INEXACT_TRANSFER(
      "how much of `%s` it touches depends on data, so a transfer might pass the allocation", ""),
  NOT_ON_DEVICE("%s can't be used on a device", ""),
  INTERNAL_FAULT("a fault in Heddle: %s", "");

  private final String template;
  private final String hint;

  Cause(String template, String hint) {
    this.template = template;
    this.hint = hint;
  }

  public String code() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The edit that would remove the obstacle, or the empty string. */
  public String hint() {
    return hint;
  }

  /** This cause at an offset in the file, or -1, about the things that its message names. */
  public Reason at(int offset, String... subjects) {
    return new Reason(
        this,
        String.format(Locale.ROOT, template, (Object[]) subjects),
        offset < 0 ? List.of() : List.of(offset));
  }
}
