package heddle.restructure;

import heddle.affine.Step;
import heddle.diagnostic.Refusal;
import heddle.solver.Scheduler;
import heddle.symbolic.Poly;
import heddle.syntax.Statement;
import java.util.List;

/**
 * Something to do at each point of a domain, whose counters are coordinates of a step.
 *
 * @param slots the coordinates of its time
 */
record Job(Step step, Scheduler.Domain domain, List<Slot> slots, Action action) {
  /** The statements for one point. */
  interface Action {
    List<Statement> at(Instance instance) throws Refusal;
  }

  /**
   * One coordinate of time, and how a loop over it runs.
   *
   * @param word what to call its counter, if no counter of the user's has its values
   */
  record Slot(Scheduler.Coordinate time, Level.Mode mode, String word) {
    static Slot serial(Poly time, String word) {
      return new Slot(new Scheduler.Coordinate(time, false), Level.Mode.SERIAL, word);
    }
  }
}
