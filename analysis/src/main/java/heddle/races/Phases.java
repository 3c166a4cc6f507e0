package heddle.races;

import heddle.ir.Instruction;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.probes.Occurrence;
import heddle.probes.Paths;
import heddle.probes.Probe;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the barriers of a team keep apart. Its threads meet the same barriers in the same order, so
 * two instructions run at once only if both follow one barrier, or the start, with none between.
 */
final class Phases {
  private final Body body;
  private final List<Instruction> barriers;
  private final Set<Integer> ends;
  private final List<BitSet> phases;
  private final Map<Integer, List<BitSet>> rounds = new HashMap<>();

  Phases(Occurrence team) {
    this.body = team.body();
    this.barriers =
        team.andInner()
            .filter(inner -> team.scope().isOneTeam() && inner.scope().endsInBarrier())
            .filter(
                inner ->
                    inner
                        .scope()
                        .around(each -> each.forks() || each.offloads())
                        .filter(team.scope()::equals)
                        .isPresent())
            .flatMap(inner -> inner.probe(Probe.Kind.LEAVE).stream())
            .toList();
    this.ends =
        Stream.concat(barriers.stream(), team.probe(Probe.Kind.LEAVE).stream())
            .map(Instruction::id)
            .collect(Collectors.toSet());
    this.phases =
        Stream.concat(team.probe(Probe.Kind.ENTER).stream(), barriers.stream())
            .map(start -> Paths.after(body, start, this::isEnd))
            .toList();
  }

  private boolean isEnd(Instruction instruction) {
    return ends.contains(instruction.id());
  }

  /** The phases in which an instruction may run. */
  BitSet of(Instruction instruction) {
    BitSet own = new BitSet();
    for (int i = 0; i < phases.size(); i++) {
      own.set(i, phases.get(i).get(instruction.id()));
    }
    return own;
  }

  /** Whether two threads that are at two instructions at once are in one iteration of a loop. */
  boolean inStep(Loop loop, Instruction a, Instruction b) {
    if (loop.header() < 0 || barriers.isEmpty()) {
      return false;
    }
    Instruction header = body.block(loop.header()).instructions().get(0);
    List<BitSet> parts = rounds.computeIfAbsent(loop.header(), any -> partsOf(header));
    BitSet early = parts.get(0);
    BitSet late = parts.get(1);
    return !early.get(header.id())
        && ((!late.get(a.id()) && !late.get(b.id())) || (!early.get(a.id()) && !early.get(b.id())));
  }

  /** What may run before an iteration's first barrier, and what may run after one. */
  private List<BitSet> partsOf(Instruction header) {
    BitSet late = new BitSet();
    barriers.forEach(
        barrier ->
            late.or(Paths.after(body, barrier, each -> isEnd(each) || each.id() == header.id())));
    return List.of(Paths.after(body, header, this::isEnd), late);
  }
}
