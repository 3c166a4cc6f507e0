package heddle.plan;

import static java.util.Objects.requireNonNull;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Bounds;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Gets a region's data to a device with clauses: each array by its own name, or by a local pointer
 * if it has none.
 */
final class Mapping implements Pointers {
  private final Study study;
  private final Enforcement tests;
  private final Rewrite.Draft copy;
  private final List<DeviceText> kernels;
  private final Map<Base, Expression> aliases = new LinkedHashMap<>();

  private final Map<Expression, Expression> bounds = new LinkedHashMap<>();
  private final List<Update> refills = new ArrayList<>();
  private List<String> spared = List.of();

  Mapping(Study study, List<DeviceText> kernels, Enforcement tests, Rewrite.Draft copy) {
    this.study = study;
    this.kernels = kernels;
    this.tests = tests;
    this.copy = copy;
  }

  @Override
  public Expression to(Base base) throws Refusal {
    Expression pointer = tests.guard().pointerTo(base);
    if (!needsAlias(base)) {
      if (!kernels.stream().allMatch(each -> each.kernel().spares(pointer.print(), study))) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "an array whose place changes"));
      }
      // OpenACC can't call `data()`, and a `std::array` starts with its elements.
      return base.shape().wrapped() && pointer instanceof Expression.Member data
          ? Expression.castLike(pointer, new Expression.Prefix("&", data.owner()))
          : pointer;
    }
    Expression first =
        base.shape().array() && !base.shape().wrapped()
            ? new Expression.Prefix("&", new Expression.Index(pointer, Expression.of(0)))
            : pointer;
    return aliases.computeIfAbsent(
        base,
        unused -> copy.declare(Statement.like(first, StandIns.nameFor(pointer, "_data"), pointer)));
  }

  /** Each iteration declares a counter or a scratch array anew, and so hides the original. */
  private boolean needsAlias(Base base) {
    return base instanceof Base.Loaded
        || kernels.stream()
            .map(DeviceText::kernel)
            .anyMatch(
                kernel ->
                    kernel.pooled().stream().anyMatch(scratch -> scratch.base().equals(base))
                        || (base instanceof Base.Pointee pointee
                            && kernel
                                .proof()
                                .sharing()
                                .counters()
                                .containsKey(pointee.variable())));
  }

  /** The transfer of each base, and if {@code mayRefill} some {@link #refills}. */
  Map<Base, Transfer> transfers(List<Base> moved, Predicate<Base> deviceWrites, boolean mayRefill)
      throws Refusal {
    for (Base base : moved) {
      // GCC can't map an instance of a template before something has needed its size.
      boolean instance =
          base.shape().wrapped()
              || (base.shape().element() instanceof CType.Struct
                  && study.subject().unit().syntax().cpp());
      if (instance && base instanceof Base.Pointee pointee) {
        String star = pointee.variable().type() instanceof CType.Reference ? "" : "*";
        copy.before(Statement.use("sizeof " + star + pointee.variable().name()));
      }
    }
    // Bounds are spelled before an initializer runs, and outside text that has lost its objects.
    boolean hoists =
        moved.stream().anyMatch(this::needsAlias)
            || !copy.build().equals(Rewrite.NONE)
            || kernels.stream().anyMatch(each -> each.kernel().normalization().isPresent());
    Map<Base, Transfer> transfers = new LinkedHashMap<>();
    Transfers sections = new Transfers(study, tests, deviceWrites, hoists, mayRefill);
    for (Base base : moved) {
      boolean own = !needsAlias(base);
      String name = own ? StandIns.rootOf(base).map(Variable::name).orElse("") : to(base).print();
      Transfer transfer = sections.of(base, name, own);
      transfers.put(base, hoists ? hoisted(transfer, base) : transfer);
    }
    spared = sections.spared();
    sections
        .gaps()
        .forEach(
            (base, test) -> {
              Transfer mapped = requireNonNull(transfers.get(base));
              refills.add(
                  new Update(
                      study.range().start(),
                      new Transfer(mapped.name(), mapped.section(), Transfer.Direction.IN),
                      List.of(test)));
            });
    tests.keepEmptySectionsOutside(moved);
    // With the directives off, nothing else uses them.
    bounds.values().forEach(bound -> copy.before(Statement.use(bound.print())));
    return transfers;
  }

  /** The copies in that are needed only if the region's writes leave gaps. */
  List<Update> refills() {
    return List.copyOf(refills);
  }

  /** See {@link Residence#spared}. */
  List<String> spared() {
    return spared;
  }

  /** Keeps compilers from calling a local pointer unused, where only clauses may name it. */
  void useAliases() {
    aliases.values().forEach(alias -> copy.before(Statement.use(alias.print())));
  }

  private Transfer hoisted(Transfer transfer, Base base) throws Refusal {
    Bounds found = tests.boundsOf(base);
    boolean loads =
        Stream.concat(Stream.of(found.low(), found.high()), found.when().values())
            .anyMatch(value -> value.mentions(atom -> atom instanceof Atom.Load));
    Changes changes = new Changes(study, study.range());
    BiFunction<Expression, String, Expression> named =
        (value, suffix) ->
            (value instanceof Expression.Token token && Character.isDigit(token.text().charAt(0)))
                    || (!loads && changes.spare(value.print()))
                ? value
                : bounds.computeIfAbsent(
                    value, unused -> copy.constant(study.identifierFor(base) + suffix, value));
    return new Transfer(
        transfer.name(),
        transfer
            .section()
            .map(
                part ->
                    new Transfer.Section(
                        named.apply(part.start(), "_start"), named.apply(part.length(), "_count"))),
        transfer.direction());
  }
}
