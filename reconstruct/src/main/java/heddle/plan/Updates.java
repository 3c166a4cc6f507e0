package heddle.plan;

import heddle.diagnostic.Refusal;
import heddle.loops.Induction;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprints;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Finds what must travel for one of the host's statements between kernels. That is the part of an
 * array that it touches in the present iteration, or else all that is mapped of it, and so always
 * lies inside the mapped section.
 */
final class Updates {
  /**
   * A statement on the host, and its accesses to one base that is on the device.
   *
   * @param before the token that starts it, if the device writes the base
   * @param after the token that follows it, if it writes the base itself
   * @param around the ids of the loops around it
   */
  record Need(OptionalInt before, OptionalInt after, List<Integer> around, List<Access> accesses) {
    Base base() {
      return accesses.get(0).base();
    }

    int copies() {
      return (before.isPresent() ? 1 : 0) + (after.isPresent() ? 1 : 0);
    }
  }

  private final Study study;
  private final Enforcement tests;
  private final Need need;
  private final Prover prover;

  /** The iterations so far of each loop around it, in terms of that loop's own counter. */
  private final Map<Atom, Poly> counters = new HashMap<>();

  private final List<Variable> changing = new ArrayList<>();

  Updates(Study study, Enforcement tests, Need need) {
    this.study = study;
    this.tests = tests;
    this.need = need;
    Condition here = tests.guard().established();
    for (int id : need.around()) {
      Loop loop = study.nest().loop(id);
      for (Site site : study.subject().nests().sites()) {
        if (site.blocks().header() == loop.header()
            && site.source().header().isPresent()
            && loop.count().isPresent()) {
          here = here.and(loop.count().get().stay());
          nameCounter(loop, site);
        }
      }
    }
    this.prover = study.premises().prover().assuming(here);
  }

  private void nameCounter(Loop loop, Site site) {
    Variable counter = site.source().header().orElseThrow().counter();
    Range body = site.source().body().orElse(null);
    if (body == null
        || !(counter.type() instanceof CType.Integral type)
        || !new Changes(study, body).spare(counter.name())) {
      return;
    }
    for (Induction induction : loop.inductions()) {
      if (study.subject().body().slot(induction.register()).variable().equals(Optional.of(counter))
          && induction.step().times(induction.step()).equals(Poly.ONE)
          && isPlain(induction.first())) {
        Poly value = Poly.of(new Atom.Entry(counter, type));
        counters.put(loop.counter(), value.minus(named(induction.first())).times(induction.step()));
        changing.add(counter);
      }
    }
  }

  /** The part that the statement touches, if that can be written where it stands. */
  Optional<Bounds> part() throws Refusal {
    Base base = need.base();
    int inner = need.around().stream().mapToInt(id -> id + 1).max().orElse(study.nest().id());
    Bounds own = new Footprints(need.accesses(), inner, prover).of(base).bounds().orElse(null);
    boolean hasSections =
        base instanceof Base.Loaded
            || (Interludes.hasOwnName(base)
                && (base instanceof Base.Pointee || base.shape().array()));
    if (own == null || !hasSections || !isPlain(own.low()) || !isPlain(own.high())) {
      return Optional.empty();
    }
    if (own.leaveTheArray(base)) {
      return Optional.empty();
    }
    Condition all = prover.essence(own.when());
    Condition when = all.select(test -> test.values().allMatch(this::isPlain));
    Bounds mapped = tests.boundsOf(base);
    boolean inside =
        (own.exact() && when.equals(all))
            || prover
                .assuming(when)
                .proves(
                    mapped
                        .when()
                        .and(Condition.atMost(mapped.low(), own.low()))
                        .and(Condition.atMost(own.low(), own.high()))
                        .and(Condition.atMost(own.high(), mapped.high())));
    return Optional.of(new Bounds(own.low(), own.high(), when, own.exact())).filter(any -> inside);
  }

  /**
   * The subscripts of the one element that all the statement's accesses go to together, or none.
   */
  private List<Poly> element() {
    Access first = need.accesses().get(0);
    long bytes = need.base().shape().elementBytes();
    Poly.Division last = first.address().bytes().dividedBy(Poly.of(bytes));
    List<Poly> subscripts = new ArrayList<>(first.address().rows());
    subscripts.add(last.quotient());
    boolean single =
        last.remainder().isZero()
            && subscripts.stream().allMatch(this::isPlain)
            && need.accesses().stream()
                .allMatch(
                    each ->
                        each.address().equals(first.address())
                            && each.bytes() == bytes
                            && each.domain().equals(first.domain()));
    return single ? subscripts : List.of();
  }

  /**
   * The statement's updates.
   *
   * @param mapped its base's transfer for the whole region
   * @param thrifty whether one element travels without its row, and unfetched if it is only set
   */
  List<Update> of(Transfer mapped, boolean thrifty) throws Refusal {
    String name = mapped.name();
    boolean fetches = true;
    Optional<Transfer.Section> section = mapped.section();
    List<Expression> condition = List.of();
    Bounds part = part().orElse(null);
    if (part != null) {
      for (Poly value :
          Stream.concat(Stream.of(part.low(), part.high()), part.when().values()).toList()) {
        tests.guard().prepareFixedParts(value);
      }
      // What is known of a counter's value is known of the region's start.
      Speller speller =
          new Speller(
              study.subject().unit().syntax(),
              claim -> !claim.mentions(this::isChanging) && prover.proves(claim),
              Speller.Style.CODE);
      section =
          Optional.of(
              new Transfer.Section(
                  speller.spell(named(part.low())),
                  speller.spell(named(part.high().minus(part.low()).plus(1)))));
      condition =
          part.when().mapValues(this::named).conjuncts().stream().map(speller::spell).toList();
      List<Poly> element =
          thrifty && prover.assuming(part.when()).proves(need.accesses().get(0).domain())
              ? element()
              : List.of();
      for (Poly subscript : element.stream().skip(1).toList()) {
        tests.guard().prepareFixedParts(subscript);
        name = new Transfer(name, section, mapped.direction()).print();
        section =
            Optional.of(new Transfer.Section(speller.spell(named(subscript)), Expression.of(1)));
      }
      fetches = element.isEmpty() || !need.accesses().stream().allMatch(Access::write);
    }
    List<Update> updates = new ArrayList<>();
    for (int offset : need.before().stream().limit(fetches ? 1 : 0).toArray()) {
      updates.add(
          new Update(offset, new Transfer(name, section, Transfer.Direction.OUT), condition));
    }
    for (int offset : need.after().stream().toArray()) {
      updates.add(
          new Update(offset, new Transfer(name, section, Transfer.Direction.IN), condition));
    }
    return updates;
  }

  private boolean isChanging(Atom atom) {
    return atom instanceof Atom.Entry entry && changing.contains(entry.variable());
  }

  private Poly named(Poly value) {
    return value.map(atom -> counters.getOrDefault(atom, Poly.of(atom)));
  }

  /** Whether a value is safe to compute, and means the same, before the statement and after it. */
  private boolean isPlain(Poly value) {
    return value.factors().stream().allMatch(this::isPlain)
        && value.terms().values().stream().allMatch(factor -> factor.bitLength() < Integer.SIZE);
  }

  private boolean isPlain(Atom atom) {
    Poly value = Poly.of(atom);
    if (!value.variesIn(study.nest().id())) {
      return Guard.canSpell(study, value)
          && new Changes(study, study.range()).spare(study.prose().spell(value).print());
    }
    return counters.containsKey(atom)
        || (atom instanceof Atom.Operation operation
            && (List.of(Atom.Operator.MIN, Atom.Operator.MAX).contains(operation.operator())
                || !operation.right().variesIn(study.nest().id()))
            && isPlain(operation.left())
            && isPlain(operation.right()));
  }
}
