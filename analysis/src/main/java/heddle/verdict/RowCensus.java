package heddle.verdict;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.memory.RowTable;
import heddle.symbolic.Address;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds to a guard the test that the rows of some tables are apart. It lists each row once, with all
 * the columns that the region touches in any, so it costs far less than a {@link Census}.
 */
public final class RowCensus {
  private final Study study;
  private final Guard guard;
  private final Footprints footprints;
  private final Separations wanted;
  private final List<Statement> scan = new ArrayList<>();

  private RowCensus(Study study, Enforcement tests, Separations wanted) {
    this.study = study;
    this.guard = tests.guard();
    this.footprints = tests.footprints();
    this.wanted = wanted;
  }

  /** It must follow the tests of the pairs. */
  public static void test(Study study, Enforcement tests, Separations wanted) throws Refusal {
    if (!wanted.tables().isEmpty()) {
      new RowCensus(study, tests, wanted).write();
    }
  }

  private void write() throws Refusal {
    // Each row, and each other base, passes for an iteration of its own.
    int kinds = wanted.tables().size() + wanted.others().size();
    Poly row = guard.declareCounter("heddle_i");
    int kind = 0;
    for (RowTable table : wanted.tables()) {
      list(table, row, row.times(kinds).plus(kind++));
    }
    for (Base other : wanted.others()) {
      scan.add(touch(Poly.of(kind++), guard.pointerTo(other), footprints.of(other)));
    }
    Census.testDisjoint(guard, scan);
  }

  private void list(RowTable table, Poly row, Poly number) throws Refusal {
    Base first = table.row(Poly.ZERO);
    List<Access> columns = new ArrayList<>();
    for (Access access : study.nest().accesses()) {
      if (table.has(access.base())) {
        guard.preconditions().prepareFixedParts(access.base());
        Address place = new Address(first, access.address().rows(), access.address().bytes());
        columns.add(access.at(place, access.bytes()));
      }
    }
    // Whatever lies between two elements that the region loads can be loaded.
    Footprint holder = footprints.of(table.holder());
    Bounds rows = holder.bounds().filter(Bounds::exact).orElseThrow(() -> unbounded(holder));
    guard.require(rows.when());
    if (first.shape().element().bytes() <= 0) {
      throw unbounded(holder);
    }
    Expression low = guard.spell(rows.low());
    Expression high = guard.spell(rows.high());
    Statement visit =
        touch(
            number,
            guard.speller(Speller.Style.CODE).pointerTo(table.row(row)),
            new Footprints(columns, study.nest().id(), guard.prover()).of(first));
    scan.add(
        new Statement.Control(
            "for (%1$s = %2$s; %3$s; %1$s++)"
                .formatted(
                    row,
                    low.print(),
                    new Expression.Binary(Expression.of(row), "<=", high).print()),
            List.of(visit)));
  }

  private Statement touch(Poly number, Expression pointer, Footprint part) throws Refusal {
    Bounds bounds = part.bounds().or(part::whole).orElseThrow(() -> unbounded(part));
    return Census.touch(
        guard.speller(Speller.Style.CODE).spell(number),
        part.isWritten(),
        Census.at(pointer, guard.subscript(bounds.low(), bounds.exact())),
        Census.at(pointer, guard.subscript(bounds.high().plus(1), bounds.exact())));
  }

  private static Refusal unbounded(Footprint part) {
    return new Refusal(Cause.UNKNOWN_POINTER.at(part.accesses().get(0).offset()));
  }
}
