package heddle.verdict;

import heddle.directives.Pragmas;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.loops.Nests;
import heddle.loops.Site;
import heddle.provenance.Provenance;
import heddle.solver.Solver;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A function under analysis, with what all its regions share.
 *
 * @param exactFloat whether floating-point operations must keep their order
 */
public record Subject(
    Unit unit,
    SourceFunction function,
    Nests nests,
    Pragmas pragmas,
    Solver solver,
    boolean exactFloat,
    Provenance provenance) {

  public Subject(
      Unit unit,
      SourceFunction function,
      Nests nests,
      Pragmas pragmas,
      Solver solver,
      boolean exactFloat) {
    this(unit, function, nests, pragmas, solver, exactFloat, new Provenance(unit, nests));
  }

  public Body body() {
    return nests.body();
  }

  public Optional<Site> siteOf(SourceLoop loop) {
    // Two loops of one macro can be equal records.
    @SuppressWarnings("ReferenceEquality")
    Predicate<Site> same = site -> site.source() == loop;
    return nests.sites().stream().filter(same).findFirst();
  }
}
