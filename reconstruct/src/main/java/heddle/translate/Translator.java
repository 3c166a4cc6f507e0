package heddle.translate;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.directives.Constructs;
import heddle.directives.Notation;
import heddle.ir.Unit;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses, for each family of constructs, among three fates.
 *
 * <ul>
 *   <li>It is <b>respelled</b>, which keeps the user's levels and data regions and may rest on the
 *       user's word.
 *   <li>It is <b>planned</b>: its directives go, and the planner gets its loops, proves them anew
 *       and adds sections and guards. A guard falls back to the host, so no data may be on a device
 *       already.
 *   <li>It is <b>left</b> as it is, with a remark.
 * </ul>
 */
public final class Translator {
  private final Constructs tree;
  private final Facts facts;
  private final Aim aim;

  public Translator(Constructs tree, Facts facts, Aim aim) {
    this.tree = tree;
    this.facts = facts;
    this.aim = aim;
  }

  /** Where the loops start that the planner may take if all the directives go. */
  public static ImmutableSet<Integer> offeredBy(Constructs tree, Unit unit) {
    Marks marks = new Marks(tree.roots(), unit.syntax().functions());
    return marks.startsWithin(
        offered(
            new Family(tree.roots(), false),
            marks,
            new Facts(unit, List.of(), List.of(), Map.of())));
  }

  private static Stream<SourceLoop> offered(Family family, Marks marks, Facts facts) {
    return marks
        .all()
        .filter(mark -> marks.isCandidate(mark) && isLaunched(mark, family, facts))
        .map(Mark::loop);
  }

  private static boolean isLaunched(Mark mark, Family family, Facts facts) {
    return !family.isInCallee(mark.offset(), facts)
        && family
            .all()
            .anyMatch(each -> Marks.launches(each) && each.extent().contains(mark.loop().range()));
  }

  /**
   * Translates the file.
   *
   * @param selected whether the user wants a function of some name translated
   * @param faults why what was written for the family with a directive at some offset doesn't
   *     compile
   */
  public Translated translate(Predicate<String> selected, Map<Integer, String> faults) {
    List<Translated.Part> parts = new ArrayList<>();
    for (Family family : Family.allOf(tree, facts, aim)) {
      int offset = family.roots().get(0).directive().start();
      Marks marks = new Marks(family.roots(), facts.unit().syntax().functions());
      boolean wanted =
          family.roots().stream()
              .allMatch(
                  root ->
                      facts.functionAt(root.directive().start()).map(SourceFunction::name).stream()
                          .allMatch(selected));
      Draft draft;
      try {
        if (faults.containsKey(offset)) {
          throw new Objection(offset, faults.get(offset));
        }
        draft =
            wanted
                    && !family
                        .all()
                        .allMatch(each -> facts.unit().syntax().hints().spares(each.extent()))
                ? decide(family, marks)
                : left(family);
      } catch (Objection objection) {
        draft = left(family);
        String others = family.all().count() > 1 ? ", with the directives that belong to it" : "";
        draft.remark(
            objection.offset(),
            "`"
                + family.roots().get(0).name()
                + "` is left as it is"
                + others
                + ": "
                + objection.why());
        if (family.open()) {
          draft.remark(
              objection.offset(),
              "any file that shares data on a device with this one must be left as it is too");
        }
      }
      parts.add(
          new Translated.Part(
              family,
              draft,
              marks.outermostStated().stream()
                  .filter(mark -> isLaunched(mark, family, facts))
                  .toList()));
    }
    return new Translated(
        facts, aim, parts, new Marks(tree.roots(), facts.unit().syntax().functions()));
  }

  private Draft decide(Family family, Marks marks) throws Objection {
    boolean launches = family.all().anyMatch(Marks::launches);
    List<Mark> stated =
        marks.outermostStated().stream().filter(mark -> isLaunched(mark, family, facts)).toList();
    boolean plannable =
        !family.open()
            && family.roots().stream().noneMatch(root -> root.is(Kind.ATOMIC))
            && offered(family, marks, facts).anyMatch(facts::isPlanned);
    boolean complete = plannable && stated.stream().allMatch(mark -> facts.isPlanned(mark.loop()));
    if (aim == Aim.CUDA) {
      return outlined(family, marks, stated, plannable);
    }
    boolean gainsData = aim == Aim.OPENACC && complete && !family.statesData();
    if ((family.isFor(aim) && !gainsData)
        || (aim == Aim.OPENMP_DEVICE && family.isHost() && !launches)) {
      return left(family);
    }
    new Obstacles(family, tree, facts, aim).check();
    if (family.isFor(aim)) {
      return planned(family, marks);
    }
    Draft respelled;
    try {
      respelled = Respelling.of(family, marks, facts, aim);
      checkNothingIsLost(family, stated, respelled);
    } catch (Objection objection) {
      if (aim == Aim.THREADS || family.open() || !(plannable || isRefuted(family, marks, stated))) {
        throw objection;
      }
      Draft draft = planned(family, marks);
      if (objection.refutes()) {
        draft.remark(objection.offset(), objection.why() + ", so Heddle infers the sections");
      }
      return draft;
    }
    return complete && aim != Aim.THREADS && gainsByPlanning(family, marks, stated, respelled)
        ? planned(family, marks)
        : respelled;
  }

  /** CUDA has no directives that could rest on the user's word, so each loop is proved anew. */
  private Draft outlined(Family family, Marks marks, List<Mark> stated, boolean plannable)
      throws Objection {
    new Obstacles(family, tree, facts, aim).check();
    int offset = family.roots().get(0).directive().start();
    if (family.open()) {
      throw new Objection(offset, "it may share data on a device with other code");
    }
    for (Mark mark : family.isHost() || !plannable ? stated : List.<Mark>of()) {
      if (!facts.isPlanned(mark.loop())) {
        throw new Objection(
            mark.offset(), "its loop gets no kernel: " + facts.whyUnplanned(mark.loop()));
      }
    }
    if (!plannable) {
      throw new Objection(offset, "it has no loop that can become a kernel");
    }
    return planned(family, marks);
  }

  /** Threads that work are better than a loop that is serial for want of a clause. */
  private static void checkNothingIsLost(Family family, List<Mark> stated, Draft respelled)
      throws Objection {
    for (Mark mark : family.isHost() ? stated : List.<Mark>of()) {
      Objection objection = respelled.refused().get(mark);
      if (objection != null) {
        throw new Objection(objection.offset(), objection.why());
      }
    }
  }

  private boolean isRefuted(Family family, Marks marks, List<Mark> stated) {
    Draft trial = new Draft();
    new Spreads(family, marks, facts, aim, trial)
        .outermost(Lists.transform(stated, Mark::loop), true);
    return trial.refused().values().stream().anyMatch(Objection::refutes);
  }

  private boolean gainsByPlanning(Family family, Marks marks, List<Mark> stated, Draft respelled) {
    boolean portable = family.roots().stream().anyMatch(root -> root.notation() == Notation.API);
    boolean finds =
        offered(family, marks, facts)
            .anyMatch(
                loop ->
                    facts.isPlanned(loop)
                        && respelled.spreads().stream()
                            .noneMatch(spread -> spread.range().overlaps(loop.range())));
    return aim.infers()
        ? stated.stream().anyMatch(respelled.refused()::containsKey)
        : finds
            || respelled.isSlow()
            || stated.stream().anyMatch(respelled.refused()::containsKey)
            || (!portable
                && !family.statesData()
                && stated.stream().noneMatch(this::needsAnInspector));
  }

  /** The user's word is cheaper than a look at every access, and doesn't fail at run time. */
  private boolean needsAnInspector(Mark mark) {
    return facts
        .findingOf(mark.loop())
        .filter(
            finding ->
                finding.verdict() instanceof Verdict.Parallel parallel
                    && !parallel.proof().remedies().inspected().isEmpty())
        .isPresent();
  }

  private Draft planned(Family family, Marks marks) throws Objection {
    Draft draft = new Draft();
    offered(family, marks, facts).forEach(draft::offer);
    new Declarations(family, facts, aim, draft).translate(List.of());
    family
        .all()
        .filter(each -> each.notation().isInclusive() || each.has(Clause.Key.DEVICE))
        .flatMap(each -> each.clauses().stream())
        .filter(
            clause ->
                !clause.arguments().isEmpty()
                    && clause.key() != Clause.Key.ID
                    && clause.key() != Clause.Key.IF)
        .forEach(
            clause ->
                draft.remark(
                    clause.range().start(),
                    "`" + clause.text() + "` is dropped: Heddle plans this region itself"));
    return draft;
  }

  private static Draft left(Family family) {
    Draft draft = new Draft();
    family.all().forEach(draft::keep);
    return draft;
  }
}
