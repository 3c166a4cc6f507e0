package heddle.codelets;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import heddle.codelets.Codelet.Argument;
import heddle.codelets.Offloads.Callsite;
import heddle.codelets.Offloads.Step;
import heddle.directives.Hmpp;
import heddle.directives.Hmpp.Kind;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.SourceFunction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides which transfers and waits of a call are left to other directives. The call makes any
 * other itself, which is always right.
 */
final class Timings {
  private final List<SourceFunction> functions;
  private final CodeletText text;
  private final List<Step> steps;
  private final List<Remark> remarks;
  private final Set<Word> passed;

  /** The calls and the steps are all that the run time will know of. */
  Timings(
      List<SourceFunction> functions,
      CodeletText text,
      Map<Call, Codelet> calls,
      List<Step> steps,
      List<Remark> remarks) {
    this.functions = functions;
    this.text = text;
    this.steps = steps;
    this.remarks = remarks;
    this.passed =
        calls.entrySet().stream()
            .flatMap(call -> arraysOf(call.getValue()).mapToObj(call.getKey().arguments()::get))
            .flatMap(words -> words.stream().filter(Word::isName).limit(1))
            .collect(toSet());
  }

  private static IntStream arraysOf(Codelet codelet) {
    return IntStream.range(0, codelet.arguments().size())
        .filter(at -> codelet.arguments().get(at).buffer() >= 0);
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
    long loaded = 0;
    long kept = 0;
    for (int at : arraysOf(codelet).toArray()) {
      Argument argument = codelet.arguments().get(at);
      String name = "`" + argument.parameter().name() + "`";
      Interim interim = new Interim(functions, text, call, at, passed);
      List<Hmpp> loads = directivesOf(codelet, argument.buffer(), Kind.ADVANCEDLOAD);
      if (argument.manual() || (preloaded >> at & 1) != 0) {
        if (interim.changesUnannounced(loads)) {
          doubt(
              call,
              "the host may change " + name + " after its `advancedload`, so each call loads it");
        } else {
          loaded |= 1L << at;
        }
      }
      if (!argument.usage().written()) {
        continue;
      }
      List<Hmpp> stores = directivesOf(codelet, argument.buffer(), Kind.DELEGATEDSTORE);
      if (argument.manual() && !stores.isEmpty()) {
        List<Hmpp> drops =
            ImmutableList.<Hmpp>builder()
                .addAll(loads)
                .addAll(directivesOf(codelet, -1, Kind.RELEASE))
                .build();
        if (!interim.needsResults(stores, drops)) {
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
    return steps.stream()
        .filter(step -> List.of(kinds).contains(step.directive().kind()))
        .filter(step -> step.codelet().group().equals(codelet.group()))
        .filter(step -> buffer < 0 || names(step, buffer))
        .map(Step::directive)
        .toList();
  }

  private static boolean names(Step step, int buffer) {
    return arraysOf(step.codelet())
        .filter(at -> (step.arrays() >> at & 1) != 0)
        .anyMatch(at -> step.codelet().arguments().get(at).buffer() == buffer);
  }
}
