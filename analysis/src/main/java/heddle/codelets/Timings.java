package heddle.codelets;

import heddle.codelets.Codelet.Argument;
import heddle.codelets.Offloads.Callsite;
import heddle.codelets.Offloads.Step;
import heddle.directives.Hmpp;
import heddle.directives.Hmpp.Kind;
import heddle.syntax.CodeletText;
import heddle.syntax.SourceFunction;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Decides which transfers and waits of a call are left to other directives. The call makes any
 * other itself, which is always right.
 */
final class Timings {
  private final Callers callers;
  private final CodeletText text;
  private final List<Step> steps;
  private final List<Remark> remarks;
  private final Map<Call, Codelet> calls;
  private final Handovers handovers;

  /** The calls and the steps are all that the run time will know of. */
  Timings(
      List<SourceFunction> functions,
      CodeletText text,
      Map<Call, Codelet> calls,
      List<Step> steps,
      List<Remark> remarks) {
    this.callers = new Callers(functions, text, calls.keySet());
    this.text = text;
    this.steps = steps;
    this.remarks = remarks;
    this.calls = calls;
    this.handovers =
        Handovers.of(
            text,
            callers,
            calls,
            both(
                calls.keySet().stream().map(Call::directive).toList(),
                steps.stream().map(Step::directive).toList()));
  }

  private static List<Hmpp> both(List<Hmpp> some, List<Hmpp> others) {
    return Stream.concat(some.stream(), others.stream()).toList();
  }

  /** {@code preloaded} has a bit for each argument that the directive says is loaded. */
  Callsite of(Call call, Codelet codelet, long preloaded) {
    Hmpp directive = call.directive();
    List<Hmpp> waits =
        directivesOf(codelet, -1, Kind.SYNCHRONIZE, Kind.DELEGATEDSTORE, Kind.RELEASE);
    if (directive.asynchronous() && waits.isEmpty()) {
      doubt(call, "nothing in this file waits for the call, so it is made synchronous");
    }
    int next = text.indexAt(call.range().end());
    boolean later =
        directive.asynchronous()
            && !waits.isEmpty()
            && waits.stream().noneMatch(each -> text.indexAt(each.start()) == next);
    List<Hmpp> releases = directivesOf(codelet, -1, Kind.RELEASE);
    long loaded = 0;
    long kept = 0;
    for (int at : codelet.arrays().toArray()) {
      Argument argument = codelet.arguments().get(at);
      String name = "`" + argument.parameter().name() + "`";
      Interim interim = new Interim(text, callers, handovers, call, at);
      List<Hmpp> loads = directivesOf(codelet, argument.buffer(), Kind.ADVANCEDLOAD);
      if (argument.constant() || argument.manual() || (preloaded >> at & 1) != 0) {
        boolean changes =
            argument.constant()
                ? interim.changesUnannounced(
                    both(loads, callsOf(codelet, argument.buffer())), releases, releases)
                : interim.changesUnannounced(
                    loads, both(renewalsOf(codelet, argument.buffer()), releases), releases);
        if (changes) {
          String when = argument.constant() ? ", which is `const`" : " after its `advancedload`";
          doubt(call, "the host may change " + name + when + ", so each call loads it");
        } else {
          loaded |= 1L << at;
        }
      }
      if (!argument.usage().written()) {
        continue;
      }
      List<Hmpp> stores = directivesOf(codelet, argument.buffer(), Kind.DELEGATEDSTORE);
      if (argument.manual() && !stores.isEmpty()) {
        if (!interim.needsResults(stores, both(loads, releases))) {
          kept |= 1L << at;
          continue;
        }
        doubt(
            call,
            "the host may need " + name + " before a `delegatedstore`, so each call stores it");
      }
      if (later && interim.needsResults(waits, List.of())) {
        doubt(
            call,
            "the host may need " + name + " before it waits, so the call is made synchronous");
        later = false;
      }
    }
    return new Callsite(directive, codelet, call.opening(), later, loaded, kept);
  }

  private void doubt(Call call, String text) {
    remarks.add(Remark.doubt(call.directive(), text));
  }

  /** Those that act on a buffer of a codelet's group. With -1 they needn't name any. */
  private List<Hmpp> directivesOf(Codelet codelet, int buffer, Kind... kinds) {
    return stepsOf(codelet, kinds)
        .filter(step -> buffer < 0 || named(step, buffer).findAny().isPresent())
        .map(Step::directive)
        .toList();
  }

  /** The loads of a buffer but for those of a constant, which is loaded only once. */
  private List<Hmpp> renewalsOf(Codelet codelet, int buffer) {
    return stepsOf(codelet, Kind.ADVANCEDLOAD)
        .filter(step -> named(step, buffer).anyMatch(each -> !each.constant()))
        .map(Step::directive)
        .toList();
  }

  private List<Hmpp> callsOf(Codelet codelet, int buffer) {
    return calls.entrySet().stream()
        .filter(call -> call.getValue().group().equals(codelet.group()))
        .filter(
            call -> call.getValue().arguments().stream().anyMatch(own -> own.buffer() == buffer))
        .map(call -> call.getKey().directive())
        .toList();
  }

  private Stream<Step> stepsOf(Codelet codelet, Kind... kinds) {
    return steps.stream()
        .filter(step -> List.of(kinds).contains(step.directive().kind()))
        .filter(step -> step.codelet().group().equals(codelet.group()));
  }

  private static Stream<Argument> named(Step step, int buffer) {
    return step.codelet()
        .arrays()
        .filter(at -> (step.arrays() >> at & 1) != 0)
        .mapToObj(step.codelet().arguments()::get)
        .filter(each -> each.buffer() == buffer);
  }
}
