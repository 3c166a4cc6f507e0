package heddle.plan;

import com.google.common.collect.ImmutableSet;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;

/** The guard and the data of a region that runs on a device from its start to its end. */
public final class Shipment {
  private final Study study;
  private final Profile profile;
  private final List<Footprint> all;
  private final List<Base> moved = new ArrayList<>();
  private final DeviceCallees callees;
  private List<String> spared = List.of();

  /** Refuses a region whose code a device can't run, or whose arrays have no plain names. */
  public Shipment(Study study, Profile profile) throws Refusal {
    this.study = study;
    this.profile = profile;
    this.all = study.footprints(study.premises().loopsRun()).all();
    this.callees = new DeviceCallees(study, profile);
    study.subject().pragmas().checkNoDeviceCode();
    new SerialCode(study, profile, any -> false).check(study.range(), callees);
    DeviceCode.checkLocals(new Changes(study, study.range()).declared().stream());
    if (!study.nest().takenAsPure().isEmpty()
        || study.subject().body().assertions().stream().anyMatch(study.range()::contains)
        || study.nest().accesses().stream()
            .anyMatch(own -> !study.range().contains(own.offset()))) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "code that may read anything"));
    }
    for (Footprint footprint : all) {
      Base base = footprint.base();
      if (!Interludes.hasOwnName(base)) {
        throw new Refusal(
            Cause.NOT_ON_DEVICE.at(-1, "in a new order, the way to `" + study.nameOf(base) + "`"));
      }
      if (footprint.isWritten() || !Placement.isScalar(base)) {
        Placement.checkMappable(study, base);
        moved.add(base);
      }
    }
  }

  /** The file's functions that it calls. */
  public List<Range> callees() {
    return callees.ranges();
  }

  /** See {@link Grid#constant}. */
  public ImmutableSet<String> constant() {
    return Grids.constantIn(study);
  }

  /**
   * The tests so far.
   *
   * @param waiting the operations that a core does while the device's threads wait for each other
   * @param repeats whether a serial loop is around some of its kernels
   */
  public Enforcement guard(Condition needs, Poly waiting, boolean repeats) throws Refusal {
    Enforcement tests = conditions(needs);
    if (profile.minWork() > 0) {
      Enforcement trial = conditions(needs);
      trial.testData();
      List<Transfer> transfers = transfers(trial);
      Costs core = new Costs(study, profile);
      DeviceCosts costs = new DeviceCosts(study, profile, tests.guard().established());
      Poly gain =
          costs
              .workOf(study.nest().loops(), repeats)
              .minus(Trips.leadingTerms(waiting).times(Costs.PARTS))
              .minus(core.overhead(trial.overheads(), List.of()));
      for (int i = 0; i < moved.size(); i++) {
        Footprint footprint = tests.footprints().of(moved.get(i));
        gain = gain.minus(costs.copy(footprint, transfers.get(i).direction().copies()));
      }
      core.demand(
          costs.isLoss(gain) ? Poly.ZERO : gain, profile.minWork(), tests.guard(), "a device");
    }
    tests.testData();
    return tests;
  }

  private Enforcement conditions(Condition needs) throws Refusal {
    Enforcement tests =
        new Enforcement(study, List.of(), new Claims(study, moved, any -> false).among(all), needs);
    tests.keepWithinAllocations(moved);
    return tests;
  }

  public List<Transfer> transfers(Enforcement tests) throws Refusal {
    List<Base> written =
        study.nest().accesses().stream().filter(Access::write).map(Access::base).toList();
    Transfers sections = new Transfers(study, tests, written::contains, true, false);
    List<Transfer> transfers = new ArrayList<>();
    for (Base base : moved) {
      transfers.add(
          sections.of(base, StandIns.rootOf(base).map(Variable::name).orElseThrow(), true));
    }
    spared = sections.spared();
    return transfers;
  }

  /** That of the last {@link #transfers}. */
  public Residence residence() {
    return new Residence(List.of(), List.of(), spared);
  }
}
