package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Induction;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.scalars.Sharing;
import heddle.solver.Prover;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import heddle.verdict.Subject;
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
 */
record Candidate(
    Site site,
    Proof proof,
    Optional<SourceLoop.Header> canonical,
    Optional<Normalization> normalization,
    Condition needs) {

  static Candidate of(Study study, Site site, Profile profile) throws Refusal {
    Subject subject = study.subject();
    Proof proof = study.proofOf(site);
    Loop loop = proof.loop();
    subject.pragmas().checkFree(site.source().range(), study.nest().callees());
    if (!site.anchored()) {
      throw new Refusal(Cause.IN_MACRO.at(-1));
    }
    // The variable of an iterator is an object to the compiler, which no clause can step or copy
    // out.
    Sharing sharing = proof.sharing();
    if (Stream.concat(sharing.lastValues().stream(), sharing.privates().stream())
        .anyMatch(Variable::opaque)) {
      throw new Refusal(Cause.NOT_CANONICAL.at(-1));
    }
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
                                    && proof.sharing().lastValues().isEmpty()
                                    && proof.remedies().scratches().isEmpty()))
            .filter(found -> profile.richLoops() || !found.inequality())
            .filter(found -> isCanonical(found, site, subject.body(), proof.sharing()));
    if (header.isEmpty()) {
      Optional<Normalization> normalization =
          profile.device() ? Optional.empty() : Normalization.of(study, site, proof);
      if (normalization.isEmpty() || !study.assumptions().untakenExits().isEmpty()) {
        throw new Refusal(Cause.NOT_CANONICAL.at(-1));
      }
      return new Candidate(site, proof, header, normalization, ensured(study, loop, loop.runs()));
    }
    // Clauses that copy a value out leave the wrong one after no iterations.
    boolean copiesOut =
        !proof.sharing().lastValues().isEmpty()
            || proof.remedies().scratches().stream().anyMatch(Remedies.Scratch::live);
    Variable counter = header.get().counter();
    Condition countable =
        counter.type() instanceof CType.Integral type
            ? countability(study, site, loop, type, inductionOf(counter, loop, subject.body()))
            : Condition.always();
    return new Candidate(
        site,
        proof,
        header,
        Optional.empty(),
        ensured(study, loop, copiesOut ? loop.runs().and(countable) : countable));
  }

  private static Condition ensured(Study study, Loop loop, Condition claim) throws Refusal {
    return study
        .premises()
        .ensuring(claim, loop.entry())
        .filter(study.premises()::isUseful)
        .orElseThrow(() -> new Refusal(Cause.NO_GUARD.at(-1)));
  }

  static Induction inductionOf(Variable counter, Loop loop, Body body) {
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
   * Compilers convert the bound to the counter's type, which is right if the loop runs at all. Then
   * they compute {@code bound - first + step - 1} in that type, GCC even if the loop is empty.
   */
  private static Condition countability(
      Study study, Site site, Loop loop, CType.Integral type, Induction counter) {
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
      sum = slack.replace(loop.counter(), Poly.of(-1));
    }
    Interval range = Interval.of(type);
    Condition notTooLow =
        type.signed() && counter.step().isConstant()
            ? Condition.atMost(
                Poly.of(range.low()), sum.minus(Poly.of(counter.step().constant().abs())).plus(1))
            : type.signed() ? loop.runs() : Condition.always();
    Condition notTooHigh = Condition.atMost(sum, Poly.of(range.high()));
    Prover entered = study.premises().prover().assuming(loop.entry());
    // The counter's last value is one that the serial loop computes too.
    Condition ends =
        Condition.within(counter.first().plus(counter.step().times(count.trips())), range);
    Condition high =
        counter.step().isConstant()
                && entered.assuming(loop.runs()).assuming(ends).proves(notTooHigh)
            ? Condition.always()
            : notTooHigh;
    return ownType && entered.proves(notTooLow) ? high : loop.runs().and(high);
  }

  /** Whether its header reads memory, which a directive does once and the loop each time. */
  boolean readsBounds(Nest nest) {
    return nest.accesses().stream().anyMatch(access -> header().range().contains(access.offset()));
  }
}
