package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.edit.Layout;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.scalars.Liveness;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceText;
import heddle.syntax.Variable;
import heddle.verdict.Subject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A serial loop whose header every thread of a team can run for itself, and whose body is only
 * loops and the statements between them.
 *
 * @param statements the runs of those statements, in order
 */
record TimeLoop(Site site, SourceLoop.Header header, List<Range> statements) {

  static Optional<TimeLoop> of(Subject subject, SourceLoop loop) {
    Optional<Site> site = subject.siteOf(loop).filter(Site::anchored);
    if (site.isEmpty()
        || loop.header().isEmpty()
        || loop.is(SourceLoop.Trait.HAS_EXIT)
        || subject.unit().syntax().hints().spares(loop.range())
        || !countsAlone(subject.body(), site.get(), loop.header().get())) {
      return Optional.empty();
    }
    return statementsOf(subject.unit().source(), loop)
        .map(statements -> new TimeLoop(site.get(), loop.header().get(), statements));
  }

  /** Whether only the header sets its variables, and nothing needs the counter afterwards. */
  private static boolean countsAlone(Body body, Site site, SourceLoop.Header header) {
    List<Integer> stored =
        body.instructions(site.blocks())
            .filter(store -> store.opcode() == Opcode.STORE)
            .map(body::registerOf)
            .filter(register -> register >= 0)
            .toList();
    List<Integer> counters =
        stored.stream()
            .filter(
                register -> body.slot(register).variable().equals(Optional.of(header.counter())))
            .toList();
    List<Variable> assigned =
        stored.stream().flatMap(register -> body.slot(register).variable().stream()).toList();
    return counters.size() == 1
        && Collections.disjoint(assigned, header.operands())
        && !new Liveness(body, counters.get(0)).isReadAfter(site.blocks());
  }

  private static Optional<List<Range>> statementsOf(SourceText source, SourceLoop loop) {
    List<Range> loops = loop.children().stream().map(SourceLoop::range).toList();
    if (loop.body().filter(body -> loops.equals(List.of(body))).isPresent()) {
      return Optional.of(List.of());
    }
    Optional<Range> block =
        loop.body()
            .filter(body -> source.at(body.start()) == '{' && source.at(body.end() - 1) == '}');
    if (block.isEmpty()) {
      return Optional.empty();
    }
    Layout layout = Layout.of(source);
    List<Range> statements = new ArrayList<>();
    int at = block.get().start() + 1;
    for (Range next :
        Stream.concat(
                loops.stream(),
                loop.children().stream().flatMap(each -> each.neighbours().stream()))
            .sorted(Comparator.comparingInt(Range::start))
            .toList()) {
      if (next.start() < at || !layout.holdsNoCode(new Range(at, next.start()))) {
        return Optional.empty();
      }
      if (!loops.contains(next)) {
        boolean joins = !statements.isEmpty() && Iterables.getLast(statements).end() == at;
        statements.add(
            joins ? new Range(statements.remove(statements.size() - 1).start(), next.end()) : next);
      }
      at = next.end();
    }
    return layout.holdsNoCode(new Range(at, block.get().end() - 1))
        ? Optional.of(List.copyOf(statements))
        : Optional.empty();
  }

  /** What the team's directive must give each thread a copy of. */
  List<Variable> privates() {
    Variable counter = header.counter();
    return site.source().range().contains(counter.offset()) ? List.of() : List.of(counter);
  }
}
