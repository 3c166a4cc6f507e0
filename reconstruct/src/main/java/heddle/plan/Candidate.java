package heddle.plan;

import static java.util.Objects.requireNonNull;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Induction;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.scalars.Sharing;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.EntryScan;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A parallel loop whose text can take a directive, seen from the start of a study.
 *
 * @param canonical its header, if a directive accepts that as it is
 * @param normalization how to give it another, if not
 * @param needs what must hold for a compiler to count its iterations rightly
 * @param scan the part of that which depends on data
 * @param device whether it is to run on a device
 * @param cached whether its scratch arrays are in the fast memory of the team that has an iteration
 */
record Candidate(
    Site site,
    Proof proof,
    Optional<SourceLoop.Header> canonical,
    Optional<Normalization> normalization,
    Condition needs,
    Optional<EntryScan> scan,
    boolean device,
    boolean cached) {
  /** A block has 48 KiB, and Heddle's totals need a little. */
  private static final long MAX_CACHED_BYTES = 46 << 10;

  static Candidate of(Study study, Site site, Profile profile) throws Refusal {
    return of(study, site, profile, false);
  }

  /** The loop as an inner one, whose bounds {@code mayScan} allows to be data. */
  static Candidate of(Study study, Site site, Profile profile, boolean mayScan) throws Refusal {
    return of(study, site, profile, mayScan, false);
  }

  /** The loop with its scratch arrays in a team's memory, if it has some and they fit. */
  static Optional<Candidate> cached(Study study, Site site, Profile profile) throws Refusal {
    if (!profile.outlines() || !profile.tunes(Tuning.TILES)) {
      return Optional.empty();
    }
    List<Remedies.Scratch> all = checkedProof(study, site, profile).remedies().scratches();
    boolean fit =
        !all.isEmpty()
            && all.stream().allMatch(each -> each.fitsStack() && each.base().shape().array())
            && all.stream().mapToLong(each -> each.variable().type().bytes()).sum()
                <= MAX_CACHED_BYTES;
    return fit
        ? Optional.of(of(study, site, profile, false, true)).filter(Candidate::cached)
        : Optional.empty();
  }

  private static Candidate of(
      Study study, Site site, Profile profile, boolean mayScan, boolean cached) throws Refusal {
    Proof proof = checkedProof(study, site, profile);
    Body body = study.subject().body();
    Sharing sharing = proof.sharing();
    Optional<SourceLoop.Header> header =
        site.source()
            .header()
            .or(
                () ->
                    site.source()
                        .walk()
                        .filter(
                            walk ->
                                !profile.device()
                                    && sharing.lastValues().isEmpty()
                                    && proof.remedies().scratches().isEmpty()))
            .filter(found -> profile.richLoops() || !found.inequality())
            .filter(found -> !profile.outlines() || found.clauses().isPresent())
            .filter(found -> isCanonical(found, site, body, sharing))
            .filter(found -> !misleadsClang(found.counter(), site, body, sharing));
    if (header.isEmpty()
        || (profile.device()
            ? needsClausesThatDevicesLack(proof, cached)
            : !areLinear(sharing, header))) {
      return normalized(study, site, profile);
    }
    // Clauses that copy a value out leave the wrong one after no iterations.
    boolean copiesOut =
        !sharing.lastValues().isEmpty()
            || proof.remedies().scratches().stream().anyMatch(Remedies.Scratch::live);
    Loop loop = proof.loop();
    Variable counter = header.get().counter();
    boolean scans =
        mayScan
            && !profile.outlines()
            && loop.runs()
                .mentions(
                    atom ->
                        atom instanceof Atom.Load load
                            && load.address().variesIn(study.nest().id()));
    Condition countable =
        counter.type() instanceof CType.Integral type && !profile.outlines()
            ? countability(
                study, site, loop, type, inductionOf(counter, loop, body), profile, scans)
            : Condition.always();
    Condition claim = copiesOut ? loop.runs().and(countable) : countable;
    Optional<EntryScan> scan =
        scans && study.premises().ensuring(claim, loop.entry()).isEmpty()
            ? EntryScan.of(study, loop, claim)
            : Optional.empty();
    Condition needs = scan.isPresent() ? Condition.always() : ensured(study, loop, claim);
    return new Candidate(
        site, proof, header, Optional.empty(), needs, scan, profile.device(), cached);
  }

  /** The loop under a new header, whether or not a directive would take its own. */
  static Candidate normalized(Study study, Site site, Profile profile) throws Refusal {
    Proof proof = checkedProof(study, site, profile);
    Optional<Normalization> normalization =
        Normalization.of(study, site, proof)
            .or(() -> Normalization.overRange(study, site.source()));
    // A thread's pool is chosen by the loop's own counter.
    if (normalization.isEmpty()
        || proof.sharing().picks().stream()
            .flatMap(pick -> pick.stores().stream().flatMap(List::stream))
            .anyMatch(store -> !normalization.get().body().contains(store))
        || !study.assumptions().untakenExits().isEmpty()
        || (!profile.device() && !pooled(proof, false).isEmpty())) {
      throw new Refusal(Cause.NOT_CANONICAL.at(-1));
    }
    Condition runs = ensured(study, proof.loop(), proof.loop().runs());
    return new Candidate(
        site,
        proof,
        Optional.empty(),
        normalization,
        runs,
        Optional.empty(),
        profile.device(),
        false);
  }

  private static Proof checkedProof(Study study, Site site, Profile profile) throws Refusal {
    Proof proof = study.proofOf(site);
    study.subject().pragmas().checkOffered(site.source().range());
    study.subject().pragmas().checkFree(site.source().range(), study.nest().callees());
    if (!site.anchored()) {
      throw new Refusal(Cause.IN_MACRO.at(-1));
    }
    // An iterator is an object to the compiler, which no clause can step or copy out.
    if (Stream.concat(proof.sharing().lastValues().stream(), proof.sharing().privates().stream())
        .anyMatch(Variable::opaque)) {
      throw new Refusal(Cause.NOT_CANONICAL.at(-1));
    }
    if (profile.device() && !proof.sharing().picks().isEmpty()) {
      String name = proof.sharing().picks().get(0).variables().get(0).name();
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "the choice of one iteration's `" + name + "`"));
    }
    return proof;
  }

  /** Whether a {@code linear} clause can step each counter but the header's. */
  private static boolean areLinear(Sharing sharing, Optional<SourceLoop.Header> header) {
    return sharing.counters().entrySet().stream()
        .allMatch(
            counter ->
                header.filter(own -> own.counter().equals(counter.getKey())).isPresent()
                    || linearStep(counter.getKey(), counter.getValue()).isPresent());
  }

  /**
   * A second counter's step, in elements if it is a pointer, if GCC and Clang take it as linear.
   */
  static Optional<BigInteger> linearStep(Variable variable, Poly step) {
    long unit = 1;
    boolean plain = variable.type() instanceof CType.Integral type && type.bits() >= 32;
    if (variable.type() instanceof CType.Pointer pointer) {
      unit = Math.max(1, pointer.target().bytes());
      plain =
          pointer.target() instanceof CType.Integral || pointer.target() instanceof CType.Floating;
    }
    Poly.Division elements = step.dividedBy(Poly.of(unit));
    boolean fits =
        plain
            && !variable.opaque()
            && step.isConstant()
            && !step.isZero()
            && elements.remainder().isZero()
            && Interval.ofBits(16, true).contains(step.range());
    return fits ? Optional.of(elements.quotient().constant()) : Optional.empty();
  }

  /** Whether each iteration must compute its counters itself. */
  boolean recounts() {
    return normalization.isPresent() && (device || !areLinear(proof.sharing(), canonical));
  }

  private static boolean needsClausesThatDevicesLack(Proof proof, boolean cached) {
    Sharing sharing = proof.sharing();
    return sharing.counters().size() > 1
        || !sharing.lastValues().isEmpty()
        || sharing.reductions().stream().anyMatch(reduction -> reduction.variable().register())
        || proof.remedies().scratches().stream().anyMatch(Remedies.Scratch::live)
        || (!cached && !pooled(proof, true).isEmpty());
  }

  /** The scratch arrays that no clause can give each thread a copy of. */
  List<Remedies.Scratch> pooled() {
    return cached ? List.of() : pooled(proof, device);
  }

  private static List<Remedies.Scratch> pooled(Proof proof, boolean device) {
    return proof.remedies().scratches().stream()
        .filter(
            scratch ->
                !scratch.fitsStack()
                    || (device && scratch.variable().type().bytes() > DeviceCode.MAX_LOCAL_BYTES))
        .toList();
  }

  /** Whether statements must go right before and after it, or the guard must. */
  boolean needsOwnRegion() {
    return normalization.isPresent()
        || proof.sharing().testsAStart()
        || !proof.remedies().accumulators().isEmpty();
  }

  /** Whether an access belongs to the update of a total. */
  boolean accumulates(Access access) {
    return proof.remedies().accumulators().stream()
        .anyMatch(total -> total.accesses().contains(access));
  }

  /** Whether some text means the same before the loop, at the start of its body, and after it. */
  boolean spares(String text, Study study) {
    Range range = site.source().range();
    Range header =
        new Range(range.start(), site.source().body().map(Range::start).orElse(range.end()));
    List<String> words = Conditionals.wordsOf(text);
    return Stream.concat(
            new Changes(study, range)
                .assigned().stream().filter(own -> !range.contains(own.offset())),
            new Changes(study, header).declared().stream())
        .noneMatch(variable -> words.contains(variable.name()));
  }

  private static Condition ensured(Study study, Loop loop, Condition claim) throws Refusal {
    return study
        .premises()
        .ensuring(claim, loop.entry())
        .filter(study.premises()::isUseful)
        .orElseThrow(() -> new Refusal(Cause.NO_GUARD.at(-1)));
  }

  Induction inductionOf(Variable counter, Body body) {
    return inductionOf(counter, loop(), body);
  }

  private static Induction inductionOf(Variable counter, Loop loop, Body body) {
    return loop.inductions().stream()
        .filter(each -> body.slot(each.register()).variable().equals(Optional.of(counter)))
        .findFirst()
        .orElseThrow();
  }

  Loop loop() {
    return proof.loop();
  }

  /** The header of a loop that needs no normalization. */
  SourceLoop.Header header() {
    return canonical.orElseThrow();
  }

  /** A directive evaluates the header once, and sets the counter itself. */
  private static boolean isCanonical(
      SourceLoop.Header header, Site site, Body body, Sharing sharing) {
    List<Variable> assigned =
        body.instructions(site.blocks())
            .filter(store -> store.opcode() == Opcode.STORE && body.registerOf(store) >= 0)
            .flatMap(store -> body.slot(body.registerOf(store)).variable().stream())
            .toList();
    return sharing.counters().containsKey(header.counter())
        && Collections.frequency(assigned, header.counter()) == 1
        && Collections.disjoint(assigned, header.operands());
  }

  /**
   * Clang 19 subtracts the step in an {@code unsigned} counter's type, and then widens the result.
   */
  private static boolean misleadsClang(Variable counter, Site site, Body body, Sharing sharing) {
    Poly step = requireNonNull(sharing.counters().get(counter));
    Instruction branch = body.block(body.flow().testOf(site.blocks())).terminator();
    return counter.type() instanceof CType.Integral type
        && !type.signed()
        && type.bits() == Integer.SIZE
        && !step.times(step).equals(Poly.ONE)
        && body.definition(branch.operand(0), Opcode.ICMP).stream()
            .allMatch(test -> body.typeOf(test.operand(0)).bits() > type.bits());
  }

  /**
   * Compilers convert the bound to the counter's type, which is right if the loop runs at all. Then
   * they compute {@code bound - first + step - 1} in that type, GCC even if the loop is empty.
   *
   * @param mayBeEmpty whether to demand no more than that, where it would be simpler that it runs
   */
  private static Condition countability(
      Study study,
      Site site,
      Loop loop,
      CType.Integral type,
      Induction counter,
      Profile profile,
      boolean mayBeEmpty) {
    Body body = study.subject().body();
    Instruction branch = body.block(body.flow().testOf(site.blocks())).terminator();
    boolean ownType =
        body.definition(branch.operand(0), Opcode.ICMP)
            .filter(test -> body.typeOf(test.operand(0)).bits() == type.bits())
            .map(test -> ((Detail.Comparison) test.detail()).predicate())
            .filter(
                predicate -> predicate.equals("ne") || predicate.startsWith("s") == type.signed())
            .isPresent();
    Loop.Count count = loop.count().orElseThrow();
    Poly sum;
    if (counter.step().isConstant()) {
      BigInteger step = counter.step().constant().abs();
      sum = count.trips().plus(1).times(step).plus(-1);
    } else {
      Poly slack = count.stay().slack().orElseThrow();
      // GCC rounds a team's share up to whole steps before it adds the step again.
      sum = slack.replace(loop.counter(), Poly.of(-2)).plus(-1);
    }
    // GCC's OpenACC takes the difference of unsigned bounds for a signed number.
    boolean signed = type.signed() || (!profile.richLoops() && type.bits() >= Integer.SIZE);
    Interval range = Interval.ofBits(type.bits(), signed);
    Condition notTooLow =
        signed && counter.step().isConstant()
            ? Condition.atMost(
                // GCC negates the count of a loop that goes down.
                Poly.of(range.low()).plus(counter.step().leadingSign() < 0 ? 1 : 0),
                sum.minus(Poly.of(counter.step().constant().abs())).plus(1))
            : signed ? loop.runs() : Condition.always();
    Condition notTooHigh = Condition.atMost(sum, Poly.of(range.high()));
    Prover entered =
        study
            .premises()
            .prover()
            .assuming(loop.entry())
            .assuming(Condition.within(counter.first(), Interval.of(type)));
    // The counter's last value is one that the serial loop computes too.
    Condition ends =
        Condition.within(
            counter.first().plus(counter.step().times(count.trips())), Interval.of(type));
    Condition high =
        counter.step().isConstant()
                && entered.assuming(loop.runs()).assuming(ends).proves(notTooHigh)
            ? Condition.always()
            : notTooHigh;
    if (ownType && entered.proves(notTooLow)) {
      return high;
    }
    return (ownType && mayBeEmpty ? notTooLow : loop.runs()).and(high);
  }

  /** Whether its header reads memory, which a directive does once and the loop each time. */
  boolean readsBounds(Study study) {
    return !study.accessesUnder(header().range()).isEmpty();
  }
}
