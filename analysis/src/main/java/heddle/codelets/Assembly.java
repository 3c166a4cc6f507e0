package heddle.codelets;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import heddle.codelets.Buffers.Slot;
import heddle.codelets.Offloads.Callsite;
import heddle.codelets.Offloads.Step;
import heddle.directives.Constructs.Mistake;
import heddle.directives.Hmpp;
import heddle.directives.Hmpp.Kind;
import heddle.directives.Hmpp.Property;
import heddle.directives.Hmpp.Selector;
import heddle.directives.Hmpp.Setting;
import heddle.directives.HmppParser;
import heddle.ir.Unit;
import heddle.races.Flaw;
import heddle.solver.Prover;
import heddle.solver.Solver;
import heddle.symbolic.Condition;
import heddle.syntax.CodeletText;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Ties each directive to the codelets and the arguments that it means. */
final class Assembly {
  private final Unit unit;
  private final CodeletText text;
  private final Prover prover;
  private final List<Hmpp> directives;
  private final List<Mistake> mistakes;
  private final List<Remark> remarks = new ArrayList<>();
  private final List<Draft> drafts = new ArrayList<>();
  private final Map<String, Buffers> buffers = new HashMap<>();

  Assembly(Unit unit, CodeletText text, HmppParser.Parsed parsed, Solver solver) {
    this.unit = unit;
    this.text = text;
    this.prover = new Prover(solver, Condition.always());
    this.directives = parsed.directives();
    this.mistakes = new ArrayList<>(parsed.mistakes());
  }

  Offloads offloads() {
    all(Kind.CODELET).forEach(this::declare);
    all(Kind.CALLSITE).forEach(this::call);
    directives.forEach(this::apply);
    shareMirrors();
    Map<Draft, Codelet> codelets = new LinkedHashMap<>();
    drafts.forEach(draft -> codelets.put(draft, draft.finish(backendsOf(draft), buffersOf(draft))));
    Set<String> left =
        drafts.stream()
            .filter(draft -> draft.isLeft() && !draft.calls.isEmpty())
            .map(Draft::group)
            .collect(toSet());
    for (Draft draft : drafts) {
      if (!draft.isLeft() && (draft.calls.isEmpty() || left.contains(draft.group()))) {
        String why =
            draft.calls.isEmpty()
                ? "has no callsite"
                : "runs the original, as one of its group must";
        remarks.add(Remark.doubt(draft.directive(), "`" + draft.label() + "` " + why));
      }
    }
    codelets.keySet().removeIf(draft -> draft.calls.isEmpty() || left.contains(draft.group()));
    Map<Call, Codelet> calls = new LinkedHashMap<>();
    codelets.forEach((draft, codelet) -> draft.calls.forEach(call -> calls.put(call, codelet)));
    List<Step> steps = new ArrayList<>();
    codelets.forEach(
        (draft, codelet) ->
            directives.stream()
                .filter(
                    each -> each.kind().standsAlone() && isInFunction(each) && means(each, draft))
                .forEach(each -> steps.add(stepOf(each, draft, codelet, calls.keySet()))));
    Timings timings = new Timings(unit.syntax().functions(), text, calls, steps, remarks);
    List<Callsite> callsites = new ArrayList<>();
    codelets.forEach(
        (draft, codelet) -> {
          for (Call call : draft.calls) {
            callsites.add(timings.of(call, codelet, preloadedBy(call.directive(), draft)));
          }
        });
    remarks.sort(Comparator.comparingInt(remark -> remark.directive().start()));
    mistakes.sort(Comparator.comparingInt(Mistake::offset));
    return new Offloads(
        directives.stream()
            .filter(each -> codelets.keySet().stream().anyMatch(draft -> means(each, draft)))
            .toList(),
        List.copyOf(codelets.values()),
        List.copyOf(callsites),
        List.copyOf(steps),
        List.copyOf(remarks),
        List.copyOf(mistakes));
  }

  private Stream<Hmpp> all(Kind... kinds) {
    return directives.stream().filter(each -> List.of(kinds).contains(each.kind()));
  }

  /** A label needs no group beside it, and a directive with neither means every codelet. */
  private static boolean means(Hmpp directive, Draft draft) {
    return (directive.group().isEmpty() || directive.group().equals(draft.directive().group()))
        && (directive.label().isEmpty() || directive.label().equals(draft.label()));
  }

  private List<Draft> meantBy(Hmpp directive) {
    return drafts.stream().filter(draft -> means(directive, draft)).toList();
  }

  private boolean isInFunction(Hmpp directive) {
    return unit.syntax().functions().stream()
        .anyMatch(each -> each.range().contains(directive.start()));
  }

  private void refuse(Hmpp directive, String message) {
    mistakes.add(new Mistake(directive.start(), message));
  }

  private void declare(Hmpp directive) {
    CodeletText.Function function = text.functionAfter(directive.end()).orElse(null);
    Draft known =
        drafts.stream()
            .filter(draft -> draft.label().equals(directive.label()))
            .filter(draft -> draft.directive().group().equals(directive.group()))
            .findFirst()
            .orElse(null);
    if (function == null) {
      refuse(directive, "'hmpp codelet' must be followed by a function, outside any other");
    } else if (known == null) {
      Draft draft = new Draft(function, unit, text, prover, remarks);
      draft.directives.add(directive);
      if (drafts.stream().map(Draft::name).anyMatch(draft.name()::equals)) {
        refuse(directive, "two codelets would have the name '" + draft.name() + "'");
      }
      drafts.add(draft);
    } else if (known.function.name().equals(function.name())) {
      known.directives.add(directive);
    } else {
      refuse(
          directive,
          "the label '" + directive.label() + "' is that of '" + known.function.name() + "'");
    }
  }

  private void call(Hmpp directive) {
    Call call = Call.after(directive, text).orElse(null);
    List<Draft> meant = meantBy(directive);
    Draft draft =
        meant.stream()
            .filter(each -> call != null && each.function.name().equals(call.callee()))
            .findFirst()
            .orElse(null);
    if (meant.isEmpty() && text.labelsInHeaders().contains(directive.label())) {
      remarks.add(
          Remark.doubt(
              directive,
              "a header declares `"
                  + directive.label()
                  + "`, so the call runs the original; move that directive here"));
    } else if (meant.isEmpty()) {
      String evidence = "no codelet in this file has the label `" + directive.label() + "`";
      remarks.add(
          Remark.fault(directive, Flaw.MISSING_CODELET, directive.label(), -1, evidence, ""));
    } else if (call == null && meant.get(0).function.impurity().isPresent()) {
      remarks.add(Remark.doubt(directive, "the call runs the original"));
    } else if (call == null || draft == null || !isInFunction(directive)) {
      refuse(
          directive,
          "'hmpp callsite' must be followed by a call of '" + meant.get(0).function.name() + "'");
    } else if (directive.start() < draft.function.declaration().range().end()) {
      refuse(directive, "a callsite must come after its codelet");
    } else if (call.arguments().size() == draft.function.parameters().size()) {
      draft.calls.add(call);
    } else {
      refuse(directive, "the call must have one argument for each of the codelet's parameters");
    }
  }

  private Stream<Slot> slotsOf(Hmpp directive, Selector selector) {
    return meantBy(directive).stream()
        .flatMap(draft -> draft.select(selector).mapToObj(index -> new Slot(draft, index)));
  }

  private List<Slot> arraysOf(Hmpp directive, Collection<Selector> selectors) {
    return selectors.stream()
        .flatMap(selector -> slotsOf(directive, selector))
        .filter(slot -> slot.codelet().parameter(slot.index()).isArray())
        .toList();
  }

  /** A transfer that lists no argument means all. */
  private static List<Selector> selectorsOf(Hmpp directive) {
    return directive.settings().isEmpty()
        ? List.of(new Selector("", "", 0, Integer.MAX_VALUE, false))
        : directive.settings().stream()
            .flatMap(each -> each.selectors().stream())
            .distinct()
            .toList();
  }

  private void apply(Hmpp directive) {
    if (directive.kind().standsAlone() && !isInFunction(directive)) {
      refuse(directive, "'" + directive.name() + "' must be inside a function");
    }
    if (meantBy(directive).isEmpty()) {
      if (directive.kind() != Kind.CALLSITE && directive.kind() != Kind.CODELET) {
        remarks.add(
            Remark.doubt(directive, "`" + directive.name() + "` means no codelet of this file"));
      }
      return;
    }
    for (Selector selector :
        directive.settings().isEmpty() ? List.<Selector>of() : selectorsOf(directive)) {
      if (slotsOf(directive, selector).findAny().isEmpty()) {
        String name =
            selector.name().isEmpty() ? String.valueOf(selector.first()) : selector.name();
        remarks.add(Remark.doubt(directive, "the codelet has no argument `" + name + "`"));
      }
    }
    for (Setting setting : directive.settings()) {
      List<Slot> slots = arraysOf(directive, setting.selectors());
      slots.forEach(
          slot ->
              slot.codelet().state(slot.index(), directive, setting.property(), setting.values()));
      if (directive.kind() == Kind.MAP || directive.kind() == Kind.MAPBYNAME) {
        share(slots);
      }
    }
  }

  private Buffers buffersOf(Draft draft) {
    return buffers.computeIfAbsent(draft.group(), any -> new Buffers());
  }

  private void share(List<Slot> slots) {
    slots.stream()
        .collect(groupingBy(slot -> slot.codelet().group(), LinkedHashMap::new, toList()))
        .values()
        .forEach(own -> buffersOf(own.get(0).codelet()).share(own));
  }

  /** Mirrors of one variable of the caller are one. */
  private void shareMirrors() {
    Map<String, List<Slot>> mirrors = new LinkedHashMap<>();
    for (Draft draft : drafts) {
      for (int at = 0; at < draft.function.parameters().size(); at++) {
        Slot slot = new Slot(draft, at);
        draft
            .variableAt(at)
            .filter(any -> draft.has(slot.index(), Property.MIRROR))
            .ifPresent(name -> mirrors.computeIfAbsent(name, any -> new ArrayList<>()).add(slot));
      }
    }
    mirrors.values().forEach(this::share);
  }

  private List<String> backendsOf(Draft draft) {
    return all(Kind.GROUP)
        .filter(each -> means(each, draft))
        .flatMap(each -> each.backends().stream())
        .distinct()
        .toList();
  }

  private long maskOf(Hmpp directive, Collection<Selector> selectors, Draft draft) {
    return arraysOf(directive, selectors).stream()
        .filter(slot -> slot.codelet().equals(draft))
        .mapToLong(slot -> 1L << slot.index())
        .reduce(0, (one, other) -> one | other);
  }

  private long preloadedBy(Hmpp callsite, Draft draft) {
    List<Selector> preloaded =
        callsite.settings().stream()
            .filter(each -> each.property() == Property.PRELOADED)
            .flatMap(each -> each.selectors().stream())
            .toList();
    return maskOf(callsite, preloaded, draft);
  }

  private Step stepOf(Hmpp directive, Draft draft, Codelet codelet, Set<Call> calls) {
    boolean moves =
        directive.kind() == Kind.ADVANCEDLOAD || directive.kind() == Kind.DELEGATEDSTORE;
    long arrays = moves ? maskOf(directive, selectorsOf(directive), draft) : 0;
    List<Optional<Range>> arguments =
        draft.calls.stream()
            .filter(
                call ->
                    directive.kind() == Kind.ADVANCEDLOAD && call.range().start() > directive.end())
            .findFirst()
            .map(call -> argumentsFor(directive, call, draft, arrays, calls))
            .orElse(List.of());
    return new Step(directive, codelet, arrays, arguments);
  }

  /** Empty unless all that a load needs is known where it stands. */
  private List<Optional<Range>> argumentsFor(
      Hmpp load, Call call, Draft draft, long arrays, Set<Call> calls) {
    List<Optional<Range>> arguments = new ArrayList<>();
    for (int at = 0; at < call.arguments().size(); at++) {
      boolean wanted =
          !draft.parameter(at).isArray() || draft.isInClause(at) || (arrays >> at & 1) != 0;
      Optional<Range> found =
          wanted ? call.argumentAt(at, load, unit, text, calls) : Optional.empty();
      if (wanted && found.isEmpty()) {
        return List.of();
      }
      arguments.add(found);
    }
    return List.copyOf(arguments);
  }
}
