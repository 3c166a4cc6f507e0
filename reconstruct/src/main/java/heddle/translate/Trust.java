package heddle.translate;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.directives.Clause;
import heddle.memory.Access;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.syntax.Range;
import heddle.verdict.Finding;
import heddle.verdict.Remedies;
import heddle.verdict.Verdict;
import java.util.List;
import java.util.stream.Stream;

/**
 * Holds what a directive says of a loop against the loop's verdict.
 *
 * @param atomics the atomic statements that the loop runs, also in its callees
 */
record Trust(Mark mark, Marks marks, Finding finding, List<Range> atomics, Aim aim) {
  /**
   * Objects unless the loop is proved, or is stated to be parallel and not shown to be otherwise.
   */
  void check() throws Objection {
    if (finding.verdict() instanceof Verdict.Parallel parallel) {
      checkRemedies(parallel.proof().remedies());
      boolean proved =
          parallel.guard().isEmpty() && parallel.proof().remedies().inspected().isEmpty();
      // Lockstep allows dependences that only the same `simd` keeps.
      if (mark.claim() == Mark.Claim.LOCKSTEP
          && !proved
          && (aim != Aim.THREADS || mark.clauses(Clause.Key.SAFELEN).findAny().isPresent())) {
        throw new Objection(
            mark.offset(), "`simd` doesn't say that its iterations are independent");
      }
      if (mark.claim() == Mark.Claim.IF_PROVED && !proved) {
        throw new Objection(
            mark.offset(),
            "it needs a guard, which can't fall back to the host while a device holds its data; mark it parallel if it is");
      }
      return;
    }
    Reason reason = finding.reason().orElseThrow();
    boolean lockstep = mark.claim() == Mark.Claim.LOCKSTEP;
    if (reason.cause() == Cause.DEPENDENCE && !isExcused(reason.places())) {
      String witness =
          ((Verdict.Serial) finding.verdict()).witness().map(text -> " (" + text + ")").orElse("");
      throw new Objection(mark.offset(), reason.message() + witness, !lockstep);
    }
    if (!mark.isStated()) {
      throw new Objection(mark.offset(), reason.message());
    }
  }

  /** The analysis found that iterations share memory, so the directives must allow for that. */
  private void checkRemedies(Remedies remedies) throws Objection {
    List<Integer> updates =
        Stream.concat(
                remedies.accumulators().stream().map(total -> total.cell().offset()),
                remedies.accumulators().isEmpty() && mark.isStated()
                    ? Stream.empty()
                    : remedies.atomics().stream().map(update -> update.text().target().start()))
            .toList();
    for (int offset : updates) {
      if (!isExcused(List.of(offset))
          && accessesAt(List.of(offset)).noneMatch(Trust::isOfANumber)) {
        throw new Objection(mark.offset(), "its iterations update the same place");
      }
    }
  }

  /** {@link Ownership} sees to those. */
  private static boolean isOfANumber(Access access) {
    return access.base() instanceof Base.Storage storage
        && Uses.isNumber(storage.variable())
        && access.instruction() >= 0;
  }

  /** Whether a clause or an atomic covers a conflict, or the data may never lead to it. */
  private boolean isExcused(List<Integer> places) {
    boolean inCallee = accessesAt(places).anyMatch(access -> access.instruction() < 0);
    return places.stream()
            .allMatch(place -> atomics.stream().anyMatch(text -> text.contains(place)))
        || (inCallee && atomics.stream().anyMatch(text -> !mark.loop().range().contains(text)))
        || accessesAt(places)
            .filter(Access::write)
            .anyMatch(access -> isListed(access.base()) || isConditional(access));
  }

  private Stream<Access> accessesAt(List<Integer> places) {
    return finding.study().nest().accesses().stream()
        .filter(access -> places.contains(access.offset()));
  }

  private boolean isListed(Base base) {
    return base instanceof Base.Storage storage
        && Stream.concat(Stream.of(mark), marks.inside(mark.loop()))
            .anyMatch(
                each ->
                    each.lists(Clause.Key.PRIVATE, storage.variable())
                        || each.lists(Clause.Key.REDUCTION, storage.variable()));
  }

  private boolean isConditional(Access access) {
    return finding.reason().isPresent()
        && access
            .domain()
            .values()
            .anyMatch(
                value ->
                    value.mentions(
                        atom -> atom instanceof Atom.Load || atom instanceof Atom.Unknown));
  }
}
