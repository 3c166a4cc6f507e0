package heddle.loops;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A loop of the source, tied to its blocks.
 *
 * @param start the first instruction of the statement, its initializer included
 * @param anchored whether text inserted before the statement runs just before {@code start}
 */
public record Site(SourceLoop source, NaturalLoop blocks, int start, boolean anchored) {
  public int offset() {
    return source.range().start();
  }

  /** Ties a function's loops to its body. One that never repeats has no site. */
  public static List<Site> allOf(SourceFunction function, Body body) {
    ListMultimap<Integer, SourceLoop> written =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    function.loops().stream()
        .flatMap(SourceLoop::andDescendants)
        .forEach(loop -> written.put(loop.range().start(), loop));
    ListMultimap<Integer, NaturalLoop> compiled =
        MultimapBuilder.hashKeys().arrayListValues().build();
    body.flow().loops().forEach(loop -> compiled.put(startOf(loop, body), loop));

    List<Site> sites = new ArrayList<>();
    for (int offset : written.keySet()) {
      // The loops of one macro share an offset, and some of them may never repeat.
      List<SourceLoop> sources = written.get(offset);
      List<NaturalLoop> loops = compiled.get(offset);
      int spare = sources.size() - loops.size();
      for (int i = Math.max(0, -spare); i < loops.size(); i++) {
        sites.add(tie(sources.get(i + spare), loops.get(i), spare == 0, body));
      }
    }
    return sites;
  }

  private static int startOf(NaturalLoop loop, Body body) {
    return loop.latches().stream()
        .mapToInt(latch -> ((Detail.Targets) body.block(latch).terminator().detail()).loopStart())
        .max()
        .orElseThrow();
  }

  private static Site tie(SourceLoop source, NaturalLoop loop, boolean certain, Body body) {
    ControlFlow flow = body.flow();
    int header = body.block(loop.header()).instructions().get(0).id();
    Optional<Instruction> first =
        body.instructions().subList(0, header).stream()
            .filter(instruction -> source.range().contains(instruction.offset()))
            .findFirst();
    boolean leadsHere =
        first.map(body::blockOf).stream()
            .allMatch(
                block ->
                    flow.dominates(block, loop.header())
                        && flow.innermostLoopOf(block).equals(flow.parentOf(loop))
                        && flow.loops().stream()
                            .noneMatch(
                                other -> block < other.header() && other.header() < loop.header()));
    return new Site(
        source,
        loop,
        leadsHere ? first.map(Instruction::id).orElse(header) : header,
        leadsHere && certain && source.is(SourceLoop.Trait.DELIMITED));
  }
}
