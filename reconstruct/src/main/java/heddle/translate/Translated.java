package heddle.translate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import heddle.directives.Conditionals;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Notation;
import heddle.edit.Insertion;
import heddle.emit.Pragma;
import heddle.ir.Unit;
import heddle.plan.Kernel;
import heddle.plan.Region;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The translation of one file, as changes to its text. The planner has yet to add its regions. */
public final class Translated {
  private final Facts facts;
  private final Unit unit;
  private final Aim aim;
  private final List<Part> parts;
  private final Marks marks;

  /** Something to tell the user about the directive at an offset. */
  public record Remark(int offset, String text) {}

  /** {@code stated} are the outermost loops that the family says are parallel. */
  record Part(Family family, Draft draft, List<Mark> stated) {
    int offset() {
      return family.roots().get(0).directive().start();
    }

    boolean isLeft() {
      return family.all().allMatch(draft.kept()::contains);
    }
  }

  Translated(Facts facts, Aim aim, List<Part> parts, Marks marks) {
    this.facts = facts;
    this.unit = facts.unit();
    this.aim = aim;
    this.parts = parts;
    this.marks = marks;
  }

  /** The translations of single families, by the offset of each one's first directive. */
  public Map<Integer, Translated> byFamily() {
    Map<Integer, Translated> each = new TreeMap<>();
    parts.stream()
        .filter(part -> !part.isLeft())
        .forEach(part -> each.put(part.offset(), new Translated(facts, aim, List.of(part), marks)));
    return each;
  }

  /** The directives that go. */
  public List<Range> erased() {
    return parts.stream()
        .flatMap(part -> part.family().all().filter(each -> !part.draft().kept().contains(each)))
        .map(Construct::directive)
        .distinct()
        .toList();
  }

  /** Those of them that the planner needn't keep clear of. */
  public List<Range> forgotten() {
    return parts.stream()
        .filter(part -> aim == Aim.THREADS || !part.draft().offered().isEmpty())
        .flatMap(part -> part.family().all().filter(each -> !part.draft().kept().contains(each)))
        .map(Construct::directive)
        .toList();
  }

  public boolean changesDirectives() {
    return parts.stream().anyMatch(part -> !part.isLeft());
  }

  /** Whether what is left of the file has a directive of OpenMP, or calls its library. */
  public boolean needsOpenMp() {
    return facts.externalCalls().anyMatch(name -> name.startsWith("omp_"))
        || keptOpenMp().findAny().isPresent();
  }

  /** Whether an {@code atomic} of OpenMP is left as it is. */
  public boolean keepsAnAtomic() {
    return keptOpenMp().anyMatch(each -> each.is(Kind.ATOMIC));
  }

  private Stream<Construct> keptOpenMp() {
    return parts.stream()
        .flatMap(part -> part.draft().kept().stream())
        .filter(each -> each.notation() == Notation.OPENMP);
  }

  /** Where the loops start that the planner may take, with those that Heddle had annotated. */
  public ImmutableSet<Integer> offered(List<Range> own) {
    boolean resident =
        aim != Aim.THREADS
            && parts.stream()
                .anyMatch(
                    part ->
                        part.family().open()
                            || (part.draft().offered().isEmpty()
                                && part.family().all().anyMatch(each -> each.is(Kind.DATA))));
    Stream<SourceLoop> again =
        unit.syntax().functions().stream()
            .flatMap(function -> function.loops().stream())
            .flatMap(SourceLoop::andDescendants)
            .filter(
                loop ->
                    !resident
                        && own.stream().anyMatch(text -> text.contains(loop.range().start())));
    List<SourceLoop> users =
        parts.stream().flatMap(part -> part.draft().offered().stream()).toList();
    // An unmarked loop may help out in a kernel, but doesn't become one because its loop can't.
    return Sets.union(
            marks.startsWithin(Stream.concat(again, users.stream().filter(facts::isPlanned))),
            users.stream().map(loop -> loop.range().start()).collect(toImmutableSet()))
        .immutableCopy();
  }

  /** The loops that get a directive, apart from the planner's. */
  public List<Range> annotated() {
    return parts.stream()
        .flatMap(part -> part.draft().spreads().stream())
        .map(Spread::range)
        .toList();
  }

  public int directives() {
    return parts.stream()
        .mapToInt(part -> part.draft().before().size() + part.draft().after().size())
        .sum();
  }

  /**
   * All that the user should know, in order.
   *
   * @param whySerial why the planner leaves the loop with some text serial, if it does
   */
  public List<Remark> remarks(Function<Range, Optional<String>> whySerial) {
    List<Remark> remarks = new ArrayList<>();
    for (Part part : parts) {
      Draft draft = part.draft();
      remarks.addAll(draft.remarks());
      draft
          .refused()
          .forEach(
              (mark, objection) -> {
                if (!draft.offered().contains(mark.loop())) {
                  remarks.add(
                      new Remark(mark.offset(), "the loop stays serial: " + objection.why()));
                }
              });
      for (Mark mark : part.stated()) {
        if (draft.offered().contains(mark.loop())) {
          whySerial
              .apply(mark.loop().range())
              .ifPresent(
                  why -> remarks.add(new Remark(mark.offset(), "the loop stays serial: " + why)));
        }
      }
    }
    for (Directive line : unit.syntax().directives()) {
      String word = Conditionals.wordsOf(line.argument()).stream().findFirst().orElse("");
      if (!line.active()
          && line.name().equals("pragma")
          && List.of("omp", "acc", "api").contains(word)
          && !word.equals(aim.word())) {
        remarks.add(
            new Remark(
                line.range().start(), "it is left as it is: a build for the target skips it"));
      }
    }
    remarks.sort(Comparator.comparingInt(Remark::offset));
    return remarks;
  }

  /**
   * Why some families of the host's threads would lose a parallel loop, by the offset of each one's
   * first directive.
   *
   * @param whyDropped why the loop with some text gets no kernel after all, if it doesn't
   */
  public Map<Integer, String> losses(Function<Range, Optional<String>> whyDropped) {
    Map<Integer, String> losses = new TreeMap<>();
    for (Part part : parts) {
      part.stated().stream()
          .filter(mark -> part.family().isHost() && part.draft().offered().contains(mark.loop()))
          .flatMap(mark -> whyDropped.apply(mark.loop().range()).stream())
          .findFirst()
          .ifPresent(why -> losses.put(part.offset(), "its loop gets no kernel: " + why));
    }
    return losses;
  }

  /** The new directives, but for those that come with some regions of the planner's. */
  public List<Insertion> insertions(List<Region> regions) {
    Set<Range> callees = new LinkedHashSet<>();
    Set<Kernel.Constant> constants = new LinkedHashSet<>();
    Placing placing = new Placing(unit.source(), erased());
    List<Insertion> insertions = new ArrayList<>();
    for (Part part : parts) {
      insertions.addAll(placing.of(part.draft()));
      callees.addAll(part.draft().callees());
      constants.addAll(part.draft().constants());
    }
    for (Region region : regions) {
      region.callees().forEach(callees::remove);
      region.kernels().forEach(kernel -> kernel.device().constants().forEach(constants::remove));
    }
    constants.forEach(
        each ->
            insertions.add(
                0, placing.line(each.offset(), Declarations.resident(List.of(each.name()), aim))));
    callees.forEach(
        text ->
            insertions.add(
                placing.before(text.start(), List.of(new Pragma("acc routine seq", List.of())))));
    return insertions;
  }
}
