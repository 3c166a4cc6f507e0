package heddle.verdict;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.dependence.Premises;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Instruction;
import heddle.loops.Assumptions;
import heddle.loops.ControlFlow;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.loops.Surroundings;
import heddle.memory.Access;
import heddle.memory.Footprints;
import heddle.memory.Origins;
import heddle.provenance.Identities;
import heddle.solver.Prover;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Selection;
import heddle.symbolic.Speller;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceStatement;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A loop, or a run of loops or of statements, evaluated, and what is known where it starts. */
public final class Study {
  private final Subject subject;
  private final List<Site> sites;
  private final List<SourceStatement> statements;
  private final Instruction start;
  private final Assumptions assumptions;
  private final Nest nest;
  private final Surroundings surroundings;
  private final Identities identities;
  private final Origins origins;
  private final Premises premises;
  private final Map<Condition, Footprints> footprints = new HashMap<>();
  private final Map<Integer, Proof> proofs = new HashMap<>();
  private final Supplier<ImmutableSet<Base>> frozenBases = Suppliers.memoize(this::findFrozenBases);
  private final Supplier<Prover> running =
      Suppliers.memoize(() -> premises().prover().assuming(premises().evidentLoopsRun()));
  private final Supplier<StatedFacts> stated = Suppliers.memoize(() -> new StatedFacts(this));
  private @Nullable Condition requirements;

  /** Evaluates a region. */
  public Study(Subject subject, List<Site> sites, Assumptions assumptions) {
    this(
        subject,
        sites,
        List.of(),
        subject.body().instructions().get(sites.get(0).start()),
        assumptions,
        subject.nests().nestOf(sites.get(0), Iterables.getLast(sites), assumptions));
  }

  /** Evaluates a region that has no loop of its own. */
  public static Study ofStatements(
      Subject subject, List<SourceStatement> statements, Assumptions assumptions) throws Refusal {
    Range range = rangeOf(statements, SourceStatement::range);
    List<Instruction> code =
        subject
            .nests()
            .straightCodeOf(range)
            .orElseThrow(() -> new Refusal(Cause.UNSUPPORTED.at(-1, "a branch between calls")));
    Nest nest = subject.nests().nestOf(range, code, assumptions);
    return new Study(subject, List.of(), statements, code.get(0), assumptions, nest);
  }

  private Study(
      Subject subject,
      List<Site> sites,
      List<SourceStatement> statements,
      Instruction start,
      Assumptions assumptions,
      Nest nest) {
    this.subject = subject;
    this.sites = sites;
    this.statements = statements;
    this.start = start;
    this.assumptions = assumptions;
    this.nest = nest;
    this.surroundings =
        sites.isEmpty() ? Surroundings.NONE : subject.nests().surroundingsOf(sites.get(0));
    this.identities =
        assumptions.generations().isPresent()
            ? subject.provenance().before(sites.get(0), assumptions.generations().getAsInt())
            : Identities.NONE;
    this.origins = new Origins(surroundings.pointers(), identities.distinct());
    this.premises =
        new Premises(
            nest,
            new Prover(subject.solver(), surroundings.facts().and(knownDistances(nest, origins))));
  }

  private static Condition knownDistances(Nest nest, Origins origins) {
    return Condition.all(
        nest.steeringValues()
            .flatMap(value -> value.atoms().stream())
            .distinct()
            .flatMap(
                atom ->
                    atom instanceof Atom.Distance distance
                        ? origins.distance(distance.from(), distance.to()).stream()
                            .map(bytes -> Condition.equal(Poly.of(atom), bytes))
                        : Stream.empty())
            .toList());
  }

  private static <T> Range rangeOf(List<T> run, Function<T, Range> text) {
    return new Range(text.apply(run.get(0)).start(), text.apply(Iterables.getLast(run)).end());
  }

  public Subject subject() {
    return subject;
  }

  public List<Site> sites() {
    return sites;
  }

  /** What it is made of, if it has no sites. */
  public List<SourceStatement> statements() {
    return statements;
  }

  public Instruction start() {
    return start;
  }

  /** Whether a loop of its function is around it. */
  public boolean isRepeated() {
    ControlFlow flow = subject.body().flow();
    return (sites.isEmpty()
            ? flow.innermostLoopOf(subject.body().blockOf(start))
            : flow.parentOf(sites.get(0).blocks()))
        .isPresent();
  }

  public Range range() {
    return sites.isEmpty()
        ? rangeOf(statements, SourceStatement::range)
        : rangeOf(sites, site -> site.source().range());
  }

  /**
   * The accesses that some of the region's text may make. Those written elsewhere, as in a member's
   * default initializer or an included file, may belong to any of it.
   */
  public List<Access> accessesUnder(Range text) {
    return nest.accesses().stream()
        .filter(access -> text.contains(access.offset()) || !range().contains(access.offset()))
        .toList();
  }

  public Assumptions assumptions() {
    return assumptions;
  }

  /** Whether a write through one of two bases may reach what is touched through the other. */
  public boolean mayClobber(List<Access> left, List<Access> right) {
    return mayMeet(left, right) && !stated().areApart(left.get(0).base(), right.get(0).base());
  }

  public StatedFacts stated() {
    return stated.get();
  }

  /** The same as {@link #mayClobber}, without the user's word. */
  boolean mayMeet(List<Access> left, List<Access> right) {
    return left.stream()
            .anyMatch(
                a ->
                    right.stream()
                        .anyMatch(b -> (a.write() || b.write()) && a.mayAlias(b.aliasType())))
        && !origins().areIndependent(left.get(0).base(), right.get(0).base());
  }

  /** The bases that are read before the region runs, and that it therefore must not write. */
  ImmutableSet<Base> frozenBases() {
    return frozenBases.get();
  }

  private ImmutableSet<Base> findFrozenBases() {
    return Stream.concat(
            nest.steeringBases().stream(),
            nest.accesses().stream()
                .filter(read -> Exits.isInTest(read, assumptions))
                .map(Access::base))
        .collect(ImmutableSet.toImmutableSet());
  }

  /** A name for something of Heddle's own that belongs to a base. */
  public String identifierFor(Base base) {
    CharMatcher word = CharMatcher.forPredicate(Character::isLetterOrDigit);
    return "heddle_" + word.negate().trimAndCollapseFrom(nameOf(base), '_');
  }

  public Nest nest() {
    return nest;
  }

  public Condition facts() {
    return surroundings.facts();
  }

  public Origins origins() {
    return origins;
  }

  /** What tracing pointers adds to the origins, and the callers that it rests on. */
  public Identities identities() {
    return identities;
  }

  /** The pairs of bases of which one is written, and that may overlap. */
  public List<List<Base>> doubtfulPairs() {
    ListMultimap<Base, Access> byBase = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    nest.accesses().forEach(access -> byBase.put(access.base(), access));
    return pairsAmong(byBase);
  }

  List<List<Base>> pairsAmong(ListMultimap<Base, Access> byBase) {
    List<Base> bases = List.copyOf(byBase.keySet());
    List<List<Base>> pairs = new ArrayList<>();
    for (int i = 0; i < bases.size(); i++) {
      for (Base other : bases.subList(i + 1, bases.size())) {
        if (mayClobber(byBase.get(bases.get(i)), byBase.get(other))) {
          pairs.add(List.of(bases.get(i), other));
        }
      }
    }
    return pairs;
  }

  public Premises premises() {
    return premises;
  }

  public Loop loopAt(Site site) throws Refusal {
    return nest.loopAt(site).orElseThrow(() -> new Refusal(Cause.NEVER_REPEATS.at(-1)));
  }

  /** The footprints of all that isn't declared inside the region, wherever a condition holds. */
  public Footprints footprints(Condition assumed) {
    return footprints.computeIfAbsent(
        assumed,
        unused ->
            new Footprints(
                nest.accesses().stream().filter(access -> !isLocal(access.base())).toList(),
                nest.id(),
                premises.prover().assuming(assumed)));
  }

  private boolean isLocal(Base base) {
    return base instanceof Base.Storage storage
        && storage.variable().storage() == Variable.Storage.AUTOMATIC
        && range().contains(storage.variable().offset());
  }

  /** What must hold before the region for its nest to be true of it. */
  public Condition requirements() throws Refusal {
    if (requirements == null) {
      requirements = findRequirements();
    }
    return requirements;
  }

  private Condition findRequirements() throws Refusal {
    Condition all = Condition.always();
    for (Nest.Requirement requirement : nest.requirements()) {
      Optional<Condition> test =
          premises.assuming(all).ensuring(requirement.claim(), requirement.domain());
      if (test.isEmpty() || (!test.get().isTrue() && !premises.isUseful(all.and(test.get())))) {
        throw new Refusal(Cause.MAY_WRAP.at(requirement.offset()));
      }
      all = all.and(test.get());
    }
    return all;
  }

  /** Proves that a loop of the region is parallel. */
  public Proof proofOf(Site site) throws Refusal {
    Proof proof = proofs.get(site.start());
    if (proof == null) {
      proof = new Independence(this, site).prove();
      proofs.put(site.start(), proof);
    }
    return proof;
  }

  /** Whether a variable's name means that variable just before the region. */
  boolean isVisible(Variable variable) {
    if (range().contains(variable.offset()) || variable.opaque()) {
      return false;
    }
    boolean named =
        sites.stream().anyMatch(site -> site.source().mentions().contains(variable))
            || statements.stream().anyMatch(each -> each.mentions().contains(variable));
    if (variable.storage() == Variable.Storage.AUTOMATIC) {
      return named;
    }
    return (named
            || (variable.storage() == Variable.Storage.GLOBAL
                && variable.offset() < range().start()))
        && subject.function().locals().stream()
            .noneMatch(local -> local.name().equals(variable.name()) && !local.equals(variable));
  }

  /** The members on the way to whichever scalar starts at an address. */
  List<CType.Member> membersAt(Address address) {
    return Stream.of(8L, 4L, 2L, 1L, 16L)
        .flatMap(bytes -> Selection.at(address, bytes, subject.unit().syntax()).stream())
        .limit(1)
        .flatMap(selection -> selection.path().stream())
        .flatMap(
            step ->
                step instanceof Selection.Member found ? Stream.of(found.member()) : Stream.empty())
        .toList();
  }

  /** The words of some of the file's text, without expanding macros. */
  public List<String> wordsIn(Range text) {
    return Conditionals.wordsOf(subject.unit().source().text(text));
  }

  /** Spells values for people, as they are in a run where each loop has an iteration. */
  public Speller prose() {
    return new Speller(
        subject.unit().syntax(), condition -> running.get().proves(condition), Speller.Style.PROSE);
  }

  /** A counter as the loop's own variable would give it, so that {@code rows[i]} keeps its name. */
  private Poly inUsersTerms(Atom atom) {
    return nest.loops().stream()
        .filter(loop -> loop.counter().equals(atom) && loop.header() >= 0)
        .flatMap(loop -> loop.inductions().stream())
        .filter(induction -> induction.step().times(induction.step()).equals(Poly.ONE))
        .flatMap(
            induction ->
                subject.body().slot(induction.register()).variable().stream()
                    .map(variable -> Poly.of(new Atom.Local(variable.name())))
                    .map(
                        value ->
                            value
                                .minus(induction.first().map(this::inUsersTerms))
                                .times(induction.step())))
        .findFirst()
        .orElse(Poly.of(atom));
  }

  /** A base as its user would name it. */
  public String nameOf(Base base) {
    return base instanceof Base.Storage storage
        ? storage.variable().name()
        : CharMatcher.is('&')
            .trimLeadingFrom(
                prose().pointerTo(Address.of(base).map(this::inUsersTerms).base()).print());
  }
}
