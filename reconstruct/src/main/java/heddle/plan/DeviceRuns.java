package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Refusal;
import heddle.edit.Layout;
import heddle.ir.Instruction;
import heddle.loops.Assumptions;
import heddle.loops.Site;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Finding;
import heddle.verdict.Study;
import heddle.verdict.Subject;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Groups a function's loops into the longest runs whose data can stay on a device. A run that is
 * refused is cut at its weakest joints, and a loop that is refused is searched for runs inside.
 */
final class DeviceRuns {
  /** What may lie between two loops of a run, from the most to the least. */
  private enum Joint {
    SERIAL_LOOPS,
    STATEMENTS,
    NOTHING
  }

  /**
   * The loop itself if a device can run it, or else the kernels inside it.
   *
   * @param pure whether there is no other code than those and the loops around them
   * @param called whether it calls a function that may have more
   */
  private record Kernels(List<Finding> all, boolean pure, boolean called) {
    boolean isEmpty() {
      return all.isEmpty() && !called;
    }
  }

  private final Planner planner;
  private final Subject subject;
  private final DeviceRegions device;
  private final Residency residency;
  private final IdentityHashMap<SourceLoop, Kernels> kernels = new IdentityHashMap<>();

  DeviceRuns(Planner planner, Subject subject, DeviceRegions device, Residency residency) {
    this.residency = residency;
    this.planner = planner;
    this.subject = subject;
    this.device = device;
  }

  void plan(List<SourceLoop> loops) {
    plan(loops, Joint.SERIAL_LOOPS, false);
  }

  /** The loops are {@code refused} if they have been tried as one run already. */
  private void plan(List<SourceLoop> loops, Joint joint, boolean refused) {
    for (int start = 0, end; start < loops.size(); start = end) {
      end = endOfRun(loops, start, joint);
      List<SourceLoop> run = loops.subList(start, end);
      if (run.size() == 1) {
        planAlone(run.get(0));
        continue;
      }
      Optional<Region> shared =
          refused && run.size() == loops.size()
              ? Optional.empty()
              : planner.tryQuietly(run.get(0), () -> offload(run));
      if (shared.isPresent()) {
        planner.take(shared.get());
      } else if (joint == Joint.NOTHING) {
        run.forEach(this::planAlone);
      } else {
        plan(run, Joint.values()[List.of(Joint.values()).indexOf(joint) + 1], true);
      }
    }
  }

  private void planAlone(SourceLoop loop) {
    Kernels own = kernelsOf(loop);
    Planner.Attempt attempt = () -> offload(List.of(loop));
    Optional<Region> region =
        own.isEmpty()
            ? Optional.empty()
            : own.pure() ? planner.attempt(loop, attempt) : planner.tryQuietly(loop, attempt);
    if (!planner.settle(loop, region)) {
      plan(loop.children());
    }
  }

  /** A run starts and ends with kernels. */
  private int endOfRun(List<SourceLoop> loops, int start, Joint joint) {
    SourceLoop first = loops.get(start);
    int end = start + 1;
    if (!fits(first, joint) || kernelsOf(first).isEmpty() || !first.is(SourceLoop.Trait.IN_BLOCK)) {
      return end;
    }
    for (int next = end; next < loops.size(); next++) {
      SourceLoop loop = loops.get(next);
      boolean adjacent = loop.is(SourceLoop.Trait.FOLLOWS_LOOP);
      if (!fits(loop, joint)
          || !(adjacent
              || (joint != Joint.NOTHING && followsStatements(loop, loops.get(next - 1))))) {
        break;
      }
      if (!kernelsOf(loop).isEmpty()) {
        if (!(adjacent && next == end) && !sharesData(loop, loops.subList(start, end))) {
          break;
        }
        end = next + 1;
      }
    }
    return end;
  }

  private boolean fits(SourceLoop loop, Joint joint) {
    Kernels own = kernelsOf(loop);
    return own.isEmpty()
        ? joint == Joint.SERIAL_LOOPS && isAllSerial(loop)
        : own.pure() || joint != Joint.NOTHING;
  }

  /** Whether all between two loops is statements that can go into braces with them. */
  private boolean followsStatements(SourceLoop loop, SourceLoop previous) {
    Layout layout = Layout.of(subject.unit().source());
    int at = previous.range().end();
    for (Range next : Iterables.concat(loop.neighbours(), List.of(loop.range()))) {
      if (next.start() <= loop.range().start()) {
        if (next.start() < at || !layout.holdsNoCode(new Range(at, next.start()))) {
          return false;
        }
        at = next.end();
      }
    }
    return loop.is(SourceLoop.Trait.IN_BLOCK);
  }

  private static boolean sharesData(SourceLoop loop, List<SourceLoop> others) {
    return loop.mentions().stream()
        .filter(
            variable ->
                !(variable.type() instanceof CType.Integral
                    || variable.type() instanceof CType.Floating))
        .anyMatch(
            variable -> others.stream().anyMatch(other -> other.mentions().contains(variable)));
  }

  /** Whether a loop without kernels hides none either, which a region around it would lose. */
  private boolean isAllSerial(SourceLoop loop) {
    return loop.andDescendants().allMatch(each -> canEnclose(each) && kernelsOf(each).isEmpty());
  }

  private boolean canEnclose(SourceLoop loop) {
    return !loop.is(SourceLoop.Trait.HAS_EXIT)
        && !subject.unit().syntax().hints().spares(loop.range())
        && subject.siteOf(loop).filter(Site::anchored).isPresent();
  }

  private Kernels kernelsOf(SourceLoop loop) {
    Kernels known = kernels.get(loop);
    if (known == null) {
      known = findKernels(loop);
      kernels.put(loop, known);
    }
    return known;
  }

  private Kernels findKernels(SourceLoop loop) {
    Optional<Finding> own = planner.parallel(loop);
    if (own.flatMap(
            finding ->
                planner.attempt(
                    loop, () -> device.plan(finding.study(), List.of(finding.site()), false)))
        .isPresent()) {
      return new Kernels(List.of(own.orElseThrow()), true, false);
    }
    if (!canEnclose(loop)
        || !loop.children().stream()
            .allMatch(inner -> !kernelsOf(inner).isEmpty() || isAllSerial(inner))) {
      return new Kernels(List.of(), false, false);
    }
    List<Kernels> inner = loop.children().stream().map(this::kernelsOf).toList();
    List<Finding> all = inner.stream().flatMap(each -> each.all().stream()).toList();
    return new Kernels(
        all,
        loop.is(SourceLoop.Trait.ONLY_LOOPS)
            && loop.header().isPresent()
            && !inner.isEmpty()
            && inner.stream().allMatch(Kernels::pure),
        subject
            .body()
            .instructions(subject.siteOf(loop).orElseThrow().blocks())
            .map(Instruction::callee)
            .anyMatch(residency::mayLaunch));
  }

  private Region offload(List<SourceLoop> run) throws Refusal {
    List<Finding> all = run.stream().flatMap(loop -> kernelsOf(loop).all().stream()).toList();
    List<Site> sites = run.stream().map(loop -> subject.siteOf(loop).orElseThrow()).toList();
    List<Site> launched = all.stream().map(Finding::site).toList();
    boolean pinned = all.stream().anyMatch(kernel -> kernel.study().assumptions().pinsMacros());
    Assumptions assumed = Assumptions.NONE.withHostCode();
    Study study =
        sites.size() == 1 && sites.equals(launched)
            ? all.get(0).study()
            : new Study(subject, sites, pinned ? assumed.withPinnedMacros() : assumed);
    return device.plan(study, launched, true);
  }
}
