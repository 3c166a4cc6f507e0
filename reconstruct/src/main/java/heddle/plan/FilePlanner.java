package heddle.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Finding;
import heddle.verdict.Subject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Plans the functions of a file. For a device, one that calls another's loops may keep their data
 * there. That callee then gets a second plan, whose regions a caller can switch on, and keeps that
 * if some region does.
 */
public final class FilePlanner {
  /** A function, its target, and what was found of each of its loops. */
  public record Task(
      Subject subject, Profile profile, Function<SourceLoop, Optional<Finding>> findings) {
    private String name() {
      return subject.body().routine().name();
    }

    private Plan plan(Residency residency) {
      return Planner.plan(subject, profile, findings, residency);
    }

    /** Whether it is for a device, and its text has one meaning that no other file sees. */
    private boolean mayShareData() {
      return profile.gpu().filter(Profile.Gpu::dynamicData).isPresent()
          && !subject.unit().syntax().header()
          && !subject.function().instance()
          && subject.function().identity().test().isEmpty();
    }

    /** For an inline function the linker may take another file's copy, which has another flag. */
    private boolean isLinkedFromHere() {
      return subject.body().routine().exported()
          || subject.unit().linkage().stream().anyMatch(known -> known.internal().contains(name()));
    }

    private boolean hasParallelLoop() {
      return subject.function().loops().stream()
          .flatMap(SourceLoop::andDescendants)
          .anyMatch(loop -> findings.apply(loop).filter(f -> f.reason().isEmpty()).isPresent());
    }
  }

  private record Offer(Plan plan, Residency residency) {}

  private final Unit unit;
  private final Map<String, Task> sharing;
  private final Map<String, List<String>> calls = new HashMap<>();
  private final Map<String, Offer> offers = new HashMap<>();
  private final Set<String> begun = new HashSet<>();

  private FilePlanner(Unit unit, List<Task> tasks) {
    this.unit = unit;
    this.sharing = Maps.uniqueIndex(Iterables.filter(tasks, Task::mayShareData), Task::name);
  }

  /**
   * The plan of each task.
   *
   * @param atOnce maps some tasks on any threads; they share nothing that changes
   */
  public static List<Plan> plan(
      Unit unit,
      List<Task> tasks,
      BiFunction<List<Task>, Function<Task, Plan>, List<Plan>> atOnce) {
    FilePlanner file = new FilePlanner(unit, tasks);
    List<Task> alone = tasks.stream().filter(task -> !file.callsALoop(task)).toList();
    Map<String, Plan> plans = new HashMap<>();
    Streams.forEachPair(
        alone.stream(),
        atOnce
            .apply(alone, task -> Planner.plan(task.subject(), task.profile(), task.findings()))
            .stream(),
        (task, plan) -> plans.put(task.name(), plan));
    for (Task task : tasks) {
      plans.computeIfAbsent(task.name(), unused -> task.plan(file.residency(false)));
    }
    List<Plan> first = tasks.stream().map(task -> requireNonNull(plans.get(task.name()))).toList();
    first.forEach(plan -> file.takeOffers(plan, plans));
    return tasks.stream().map(task -> requireNonNull(plans.get(task.name()))).toList();
  }

  /** Gives each function that a plan has guests from the plan that those belong to. */
  private void takeOffers(Plan plan, Map<String, Plan> plans) {
    List<Region> guests =
        plan.regions().stream().flatMap(region -> region.residence().guests().stream()).toList();
    offers.forEach(
        (name, offer) -> {
          if (offer.plan().regions().stream().anyMatch(guests::contains)
              && !offer.plan().equals(plans.put(name, offer.plan()))) {
            takeOffers(offer.plan(), plans);
          }
        });
  }

  private boolean callsALoop(Task task) {
    return task.mayShareData() && reachedFrom(calleesOf(task.name())).findAny().isPresent();
  }

  /** The tasks among some functions and all that those call. */
  private Stream<Task> reachedFrom(List<String> routines) {
    return Streams.stream(Traverser.forGraph(this::calleesOf).breadthFirst(routines))
        .flatMap(name -> Stream.ofNullable(sharing.get(name)));
  }

  private List<String> calleesOf(String name) {
    Routine routine = unit.routines().get(name);
    return routine == null
        ? List.of()
        : calls.computeIfAbsent(
            name,
            unused ->
                routine.blocks().stream()
                    .flatMap(block -> block.instructions().stream())
                    .map(Instruction::callee)
                    .filter(unit.routines()::containsKey)
                    .distinct()
                    .toList());
  }

  private Residency residency(boolean called) {
    return new Residency(
        Optional.of(
            new Residency.Callees() {
              @Override
              public boolean mayLaunch(String routine) {
                return reachedFrom(List.of(routine)).anyMatch(Task::hasParallelLoop);
              }

              @Override
              public boolean recurs(String routine) {
                return Iterables.contains(
                    Traverser.forGraph(FilePlanner.this::calleesOf)
                        .breadthFirst(calleesOf(routine)),
                    routine);
              }

              @Override
              public Optional<Residency.Guest> guestAt(String routine, int header) throws Refusal {
                return guestIn(
                    Optional.ofNullable(sharing.get(routine))
                        .filter(Task::isLinkedFromHere)
                        .orElseThrow(Residency::unknownLoop),
                    header);
              }
            }),
        called);
  }

  private Optional<Residency.Guest> guestIn(Task callee, int header) throws Refusal {
    if (begun.add(callee.name())) {
      Residency residency = residency(true);
      offers.put(callee.name(), new Offer(callee.plan(residency), residency));
    }
    // It has none while it is being planned.
    Offer offer =
        Optional.ofNullable(offers.get(callee.name())).orElseThrow(Residency::unknownLoop);
    Range loop =
        callee.subject().nests().sites().stream()
            .filter(site -> site.blocks().header() == header)
            .map(site -> site.source().range())
            .findFirst()
            .orElseThrow(Residency::unknownLoop);
    Optional<Region> region =
        offer.plan().regions().stream()
            .filter(each -> each.range().contains(loop) && each.usesDevice())
            .findFirst();
    if (region.isEmpty()) {
      return Optional.empty();
    }
    Resident terms = offer.residency().offerOf(region.get()).orElseThrow(Residency::unknownLoop);
    return Optional.of(new Residency.Guest(region.get(), terms));
  }
}
