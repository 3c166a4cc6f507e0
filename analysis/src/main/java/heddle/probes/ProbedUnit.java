package heddle.probes;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import heddle.ir.Instruction;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.syntax.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a {@link ProbedText} compiles to, with an index of its occurrences. */
public final class ProbedUnit {
  private final ProbedText text;
  private final Unit unit;
  private final Map<String, Body> bodies = new HashMap<>();
  private final ListMultimap<String, Occurrence> occurrences =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  public ProbedUnit(ProbedText text, Unit compiled) {
    this.text = text;
    this.unit =
        new Unit(
            compiled.source(),
            compiled.syntax(),
            ImmutableMap.copyOf(Maps.transformValues(compiled.routines(), this::closedIfUnprobed)),
            compiled.globals(),
            compiled.symbols(),
            compiled.linkage(),
            compiled.part());
    List<Scope> scopes = text.scopes();
    for (Routine routine : unit.routines().values()) {
      ListMultimap<Integer, Instruction> probes =
          MultimapBuilder.treeKeys().arrayListValues().build();
      routine.blocks().stream()
          .flatMap(block -> block.instructions().stream())
          .forEach(call -> Probe.of(call).ifPresent(probe -> probes.put(probe.scope(), call)));
      if (!probes.isEmpty() && !routine.replaceable() && routine.source().isPresent()) {
        Body body = bodyOf(routine);
        List<Site> sites = Site.allOf(routine.source().get(), body);
        for (int id : probes.keySet()) {
          occurrences.put(
              routine.name(), new Occurrence(this, scopes.get(id), body, probes.get(id), sites));
        }
      }
    }
  }

  /** The IR of a function with a directive that has no probes doesn't say what it does. */
  private Routine closedIfUnprobed(Routine routine) {
    boolean hides =
        routine.source().stream()
            .map(source -> originalOf(source.range()))
            .anyMatch(
                code -> text.unprobed().stream().anyMatch(each -> code.contains(each.directive())));
    return hides
        ? new Routine(
            routine.name(),
            routine.parameters(),
            routine.blocks(),
            true,
            routine.source(),
            routine.exported())
        : routine;
  }

  /** The text of the original that some of the probed text stands for. */
  public Range originalOf(Range range) {
    return new Range(text.original(range.start()), text.original(range.end()));
  }

  /** The line of the original on which an offset of the probed text lies. */
  public int lineOf(int offset) {
    return text.source().line(Math.max(0, text.original(offset)));
  }

  public ProbedText text() {
    return text;
  }

  public Unit unit() {
    return unit;
  }

  public Body bodyOf(Routine routine) {
    return bodies.computeIfAbsent(routine.name(), name -> new Body(routine));
  }

  public Body bodyOf(String routine) {
    return bodyOf(requireNonNull(unit.routines().get(routine)));
  }

  /** All of them, each before those inside it. */
  public List<Occurrence> occurrences() {
    return List.copyOf(occurrences.values());
  }

  /** Those in one routine, each before those inside it. */
  public List<Occurrence> in(String routine) {
    return occurrences.get(routine);
  }
}
