package heddle.codelets;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import heddle.codelets.Codelet.Argument;
import heddle.codelets.Codelet.Conversion;
import heddle.directives.Hmpp;
import heddle.directives.Hmpp.Property;
import heddle.directives.Hmpp.Selector;
import heddle.directives.Hmpp.Value;
import heddle.directives.Pragmas;
import heddle.ir.Unit;
import heddle.memory.Bounds;
import heddle.races.Flaw;
import heddle.solver.Prover;
import heddle.symbolic.Speller;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Function;
import heddle.syntax.CodeletText.Parameter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** One codelet while its directives are gathered, and then the test of what they state. */
final class Draft {
  /** The run time has a bit for each parameter, and one for each variant. */
  private static final int MOST = 64;

  private static final String LEFT = "its calls run the original";

  /** What may stand in a name of C, of a file and of a rule of Make. */
  private static final CharMatcher PLAIN =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'));

  final Function function;
  final List<Hmpp> directives = new ArrayList<>();
  final List<Call> calls = new ArrayList<>();

  private final Unit unit;
  private final CodeletText text;
  private final Prover prover;
  private final List<Remark> remarks;
  private final List<Integer> holders;
  private final Usages usages;
  private final ListMultimap<Integer, Stated> stated = ArrayListMultimap.create();
  private final Set<String> inClauses = new HashSet<>();
  private boolean left;

  private record Stated(Hmpp directive, Property property, List<Value> values) {}

  Draft(Function function, Unit unit, CodeletText text, Prover prover, List<Remark> remarks) {
    this.function = function;
    this.unit = unit;
    this.text = text;
    this.prover = prover;
    this.remarks = remarks;
    this.holders = Sizes.holdersIn(function, text);
    this.usages =
        new Usages(
            unit,
            function,
            holders.stream().map(at -> parameter(at).name()).collect(toSet()),
            prover);
  }

  Hmpp directive() {
    return directives.get(0);
  }

  String label() {
    return directive().label();
  }

  String name() {
    return plain(directive().group().isEmpty() ? label() : directive().group() + "_" + label());
  }

  /** No name of a codelet starts with a digit. */
  String group() {
    return plain(directive().group().isEmpty() ? label() : "0" + directive().group());
  }

  private static String plain(String name) {
    return PLAIN.negate().replaceFrom(name, '_');
  }

  /** Whether a size or a condition of the finished codelet may read a parameter. */
  boolean isInClause(int index) {
    return inClauses.contains(parameter(index).name()) || holders.contains(index);
  }

  boolean isLeft() {
    return left;
  }

  Parameter parameter(int index) {
    return function.parameters().get(index);
  }

  /** The places of the parameters that a selector means. */
  IntStream select(Selector selector) {
    return IntStream.range(0, function.parameters().size())
        .filter(any -> selector.label().isEmpty() || selector.label().equals(label()))
        .filter(
            at ->
                (selector.ofCaller() && !calls.isEmpty())
                    ? variableAt(at).filter(selector.name()::equals).isPresent()
                    : selector.name().isEmpty()
                        ? selector.first() <= at && at <= selector.last()
                        : selector.name().equals(parameter(at).name()));
  }

  /** What the first call passes for a parameter, if that is a variable. */
  Optional<String> variableAt(int index) {
    return calls.stream().flatMap(call -> call.variableAt(index).stream()).findFirst();
  }

  void state(int index, Hmpp directive, Property property, List<Value> values) {
    boolean inCaller = property == Property.SIZE && directive.kind() != Hmpp.Kind.CODELET;
    List<Value> own =
        inCaller ? values.stream().flatMap(each -> inOwnNames(each).stream()).toList() : values;
    if (own.size() == values.size()) {
      stated.put(index, new Stated(directive, property, own));
    }
  }

  /** A size in a caller's names counts only if every call passes those as they are. */
  private Optional<Value> inOwnNames(Value size) {
    List<String> tokens = new ArrayList<>();
    for (String token : size.tokens()) {
      Optional<String> own =
          Character.isJavaIdentifierStart(token.charAt(0))
              ? IntStream.range(0, function.parameters().size())
                  .filter(at -> !calls.isEmpty() && !parameter(at).isArray())
                  .filter(
                      at ->
                          calls.stream()
                              .map(call -> call.arguments().get(at))
                              .allMatch(words -> words.size() == 1 && words.get(0).is(token)))
                  .mapToObj(at -> parameter(at).name())
                  .findFirst()
              : Optional.of(token);
      own.ifPresent(tokens::add);
    }
    boolean plain = size.written().replace(" ", "").equals(String.join("", size.tokens()));
    return Optional.of(new Value(String.join(" ", tokens), List.copyOf(tokens)))
        .filter(any -> plain && tokens.size() == size.tokens().size());
  }

  private Optional<Stated> find(int index, Property property) {
    return stated.get(index).stream().filter(each -> each.property() == property).findFirst();
  }

  boolean has(int index, Property property) {
    return find(index, property).isPresent();
  }

  private void leave(String why) {
    if (!left) {
      remarks.add(
          Remark.doubt(directive(), "`" + label() + "` can't be offloaded: " + why + "; " + LEFT));
    }
    left = true;
  }

  private void checkFunction() {
    function
        .impurity()
        .ifPresent(
            found -> {
              if (found.sure()) {
                String evidence = "`" + label() + "` isn't pure: it " + found.deed();
                remarks.add(
                    Remark.fault(
                        directive(),
                        Flaw.IMPURE_CODELET,
                        found.name(),
                        found.offset(),
                        evidence,
                        LEFT));
                left = true;
              }
              leave("it " + found.deed());
            });
    function.obstacle().ifPresent(this::leave);
    if (function.dropsConst() && !usages.areKnown()) {
      leave("it may write through a pointer to `const`");
    }
    directives.forEach(each -> each.condition().ifPresent(this::checkClause));
    if (function.code().anyMatch(new Pragmas(unit.syntax())::hasDirectiveIn)) {
      leave("it has directives of its own");
    }
    if (function.parameters().size() > MOST || directives.size() > MOST) {
      leave("it has more than " + MOST + " parameters or variants");
    }
    List<Parameter> declared = function.declaration().parameters();
    for (int at = 0; at < function.parameters().size(); at++) {
      String name = at < declared.size() ? declared.get(at).name() : "?";
      if (parameter(at).name().isEmpty()
          || !(name.isEmpty() || name.equals(parameter(at).name()))) {
        leave("its parameters lack names, or have others in its definition");
      }
    }
    if (function.definition().isEmpty() && !left) {
      remarks.add(
          Remark.doubt(
              directive(),
              "`"
                  + function.name()
                  + "` isn't defined in this file, so Heddle trusts its directive and writes no plug-in"));
    }
  }

  private void checkClause(Value value) {
    inClauses.addAll(value.tokens());
    if (Clauses.mayHaveEffect(value)) {
      leave("`" + value.written() + "` assigns or calls, which a condition or a size must not");
    }
  }

  private Codelet.Variant variantOf(Hmpp directive, List<String> usual) {
    return new Codelet.Variant(
        directive,
        directive.backends().isEmpty() ? usual : directive.backends(),
        directive
            .condition()
            .map(test -> Clauses.fixedBy(test, function.parameters()))
            .orElse(ImmutableMap.of()));
  }

  /** Gives the codelet, which may turn out to be left. */
  Codelet finish(List<String> backendsOfGroup, Buffers buffers) {
    checkFunction();
    List<Argument> arguments =
        IntStream.range(0, function.parameters().size())
            .mapToObj(at -> argument(at, buffers))
            .toList();
    List<String> usual = backendsOfGroup.isEmpty() ? List.of("cuda") : backendsOfGroup;
    return new Codelet(
        name(),
        group(),
        function,
        directives.stream().map(each -> variantOf(each, usual)).toList(),
        arguments,
        usages.requirements());
  }

  private Argument argument(int index, Buffers buffers) {
    Parameter parameter = parameter(index);
    if (!parameter.isArray()) {
      return new Argument(
          parameter, -1, Usage.unknown(false), List.of(), false, false, Optional.empty());
    }
    boolean holder = holders.contains(index);
    boolean trusted = has(index, Property.IN) || has(index, Property.CONSTANT) || holder;
    Usage usage =
        function.definition().isEmpty() && trusted ? Usage.unknown(false) : usages.of(parameter);
    if (holder
        && (usage.write().isPresent() || has(index, Property.OUT) || has(index, Property.INOUT))) {
      leave("it changes the extents in `" + parameter.name() + "`");
    }
    checkDirection(index, usage);
    boolean manual = has(index, Property.MANUAL) || has(index, Property.MIRROR);
    return new Argument(
        parameter,
        buffers.numberOf(this, index),
        usage,
        extentsOf(index, usage),
        has(index, Property.CONSTANT) && !usage.written(),
        manual,
        find(index, Property.AS).flatMap(as -> conversionOf(parameter, as)));
  }

  private void checkDirection(int index, Usage usage) {
    String name = parameter(index).name();
    for (Stated each : stated.get(index)) {
      Optional<Integer> against =
          switch (each.property()) {
            case IN, CONSTANT -> usage.write();
            case OUT -> usage.firstRead();
            default -> Optional.empty();
          };
      String claim =
          each.property() == Property.OUT
              ? "only an output, and the codelet reads its old values"
              : (each.property() == Property.IN ? "only an input" : "constant")
                  + ", and the codelet writes it";
      against.ifPresent(
          offset ->
              remarks.add(
                  Remark.fault(
                      each.directive(),
                      Flaw.WRONG_DIRECTION,
                      name,
                      offset,
                      "`" + name + "` is stated to be " + claim,
                      "it is copied as the codelet needs")));
    }
  }

  private List<String> extentsOf(int index, Usage usage) {
    Parameter parameter = parameter(index);
    Optional<Stated> size = find(index, Property.SIZE);
    List<Value> extents =
        size.map(Stated::values)
            .orElseGet(
                () ->
                    holders.contains(index + 1)
                        ? Sizes.heldBy(parameter(index + 1))
                        : Sizes.declaredBy(parameter, text));
    if (!usage.isExact()) {
      extents.forEach(this::checkClause);
    }
    Optional<Bounds> beyond = Sizes.beyond(parameter, extents, usage, prover);
    if (beyond.isPresent()) {
      String last =
          new Speller(unit.syntax(), any -> false, Speller.Style.PROSE)
              .spell(beyond.get().high())
              .print();
      remarks.add(
          Remark.fault(
              size.map(Stated::directive).orElse(directive()),
              Flaw.SHORT_SECTION,
              parameter.name(),
              -1,
              "the codelet touches `%s[%s]`, which is past its stated size"
                  .formatted(parameter.name(), last),
              "Heddle's own bounds are used"));
    }
    if (extents.isEmpty() && !usage.isExact()) {
      leave(
          "the size of `%s` can't be inferred, so state `args[%<s].size`"
              .formatted(parameter.name()));
    }
    return extents.stream().map(Value::written).toList();
  }

  private Optional<Conversion> conversionOf(Parameter parameter, Stated as) {
    String type = as.values().get(0).written();
    Optional<Conversion> conversion =
        Conversions.of(parameter, type)
            .filter(
                any ->
                    Conversions.isPossible(
                        parameter,
                        text.in(parameter.range()),
                        function.fullest().body().map(text::in).orElse(List.of())));
    if (conversion.isEmpty() && !type.equals(parameter.element())) {
      remarks.add(
          Remark.doubt(
              as.directive(),
              "`%s` can't become `%s`, and keeps its type: both types must be floating or both integers, and the codelet may only subscript it"
                  .formatted(parameter.name(), type)));
    }
    return conversion;
  }
}
