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
import heddle.verdict.Study;
import heddle.verdict.Subject;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A parallel loop whose text can take a directive, seen from the start of a study.
 *
 * @param needs what must hold for a compiler to count its iterations rightly
 */
record Candidate(Site site, Loop loop, Proof proof, SourceLoop.Header header, Condition needs) {
  static Candidate of(Study study, Site site, Profile profile) throws Refusal {
    Subject subject = study.subject();
    Proof proof = study.proofOf(site);
    Loop loop = study.loopAt(site);
    subject.pragmas().checkFree(site.source().range(), study.nest().callees());
    if (!site.anchored()) {
      throw new Refusal(Cause.IN_MACRO.at(-1));
    }
    SourceLoop.Header header =
        site.source()
            .header()
            .filter(found -> profile.richLoops() || !found.inequality())
            .filter(found -> isCanonical(found, site, subject.body(), proof.sharing()))
            .orElseThrow(() -> new Refusal(Cause.NOT_CANONICAL.at(-1)));
    Condition needs =
        study
            .premises()
            .ensuring(countability(study, site, loop, header, proof.sharing()), loop.entry())
            .filter(study.premises()::isUseful)
            .orElseThrow(() -> new Refusal(Cause.NO_GUARD.at(-1)));
    return new Candidate(site, loop, proof, header, needs);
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
   * Compilers convert the bound to the counter's type, and subtract in that type. The first is
   * right if the loop runs at all, and the second if the bounds aren't far apart.
   */
  private static Condition countability(
      Study study, Site site, Loop loop, SourceLoop.Header header, Sharing sharing) {
    Body body = study.subject().body();
    CType.Integral type = (CType.Integral) header.counter().type();
    Induction counter =
        loop.inductions().stream()
            .filter(
                each -> body.slot(each.register()).variable().equals(Optional.of(header.counter())))
            .findFirst()
            .orElseThrow();
    Instruction branch = body.block(body.flow().testOf(site.blocks())).terminator();
    boolean ownType =
        body.definition(branch.operand(0), Opcode.ICMP)
            .filter(test -> body.typeOf(test.operand(0)).bits() == type.bits())
            .map(test -> ((Detail.Comparison) test.detail()).predicate())
            .filter(
                predicate -> predicate.equals("ne") || predicate.startsWith("s") == type.signed())
            .isPresent();
    Poly span = loop.count().orElseThrow().trips().times(counter.step());
    Prover entered = study.premises().prover().assuming(loop.entry());
    boolean symbolicEnds =
        !counter.first().isConstant() && !span.plus(counter.first()).isConstant();
    Condition fits = Condition.within(span, Interval.ofBits(type.bits(), true));
    if (symbolicEnds && type.signed() && type.bits() <= 32 && !entered.proves(fits)) {
      return loop.runs().and(fits);
    }
    // Clauses that copy a value out leave the wrong one after no iterations.
    return ownType && sharing.lastValues().isEmpty() ? Condition.always() : loop.runs();
  }

  /** Whether its header reads memory, which a directive does once and the loop each time. */
  boolean readsBounds(Nest nest) {
    return nest.accesses().stream().anyMatch(access -> header.range().contains(access.offset()));
  }
}
