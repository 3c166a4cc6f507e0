package heddle.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Routine;
import heddle.loops.CalleeLoops.Visit;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The callees' regions that a device's region reaches from its host code. It maps their data, and
 * its guard tests what theirs would, for each call. So none of them can fall back to the host and
 * find stale data there, whoever else calls them.
 */
final class Guests {
  private final Study study;
  private final Nest nest;
  private final List<Visit> visits;
  private final Set<Region> regions = new LinkedHashSet<>();
  private final List<Launch> launches = new ArrayList<>();
  private final Set<Base> moved = new LinkedHashSet<>();
  private final Set<Base> whole = new HashSet<>();
  private final Set<Base> onHost = new HashSet<>();
  private final List<Poly> small = new ArrayList<>();
  private final List<List<Poly>> collapsed = new ArrayList<>();
  private final BitSet deviceSteps = new BitSet();
  private final List<Condition> entries = new ArrayList<>();
  private boolean shared;
  private Condition needs = Condition.always();

  /** The {@code launched} loops are those of the study's own kernels. */
  Guests(Study study, Set<Integer> launched, Residency residency) throws Refusal {
    this.study = study;
    this.nest = study.nest();
    this.visits =
        nest.calleeLoops().visits().stream().sorted(Comparator.comparingInt(Visit::loop)).toList();
    Set<Integer> settled = new HashSet<>(launched);
    for (Visit visit : visits) {
      Optional<Residency.Guest> guest =
          settled.contains(visit.loop())
              ? Optional.empty()
              : residency.guestAt(visit.routine(), visit.header());
      if (guest.isPresent()) {
        regions.add(guest.get().region());
        List<Visit> own = visitsOf(guest.get().terms(), visit);
        own.forEach(each -> settled.add(each.loop()));
        receive(guest.get().terms(), own);
        launches.forEach(launch -> settled.addAll(launch.loops()));
      }
    }
    if (!regions.isEmpty()
        && nest.callees().stream().map(Routine::name).anyMatch(residency::recurs)) {
      throw refusal("recursion between kernels");
    }
  }

  /** The visits of all the loops that are written in a region, given the first. */
  private List<Visit> visitsOf(Resident guest, Visit first) throws Refusal {
    List<Site> sites = guest.study().sites();
    List<Visit> later =
        visits.stream()
            .filter(each -> each.routine().equals(first.routine()) && each.loop() >= first.loop())
            .toList();
    int lastHeader = Iterables.getLast(sites).blocks().header();
    Optional<Visit> last = later.stream().filter(each -> each.header() == lastHeader).findFirst();
    if (first.header() != sites.get(0).blocks().header() || last.isEmpty()) {
      throw refusal("a part of a callee's region");
    }
    Set<Integer> inLast = Launch.within(nest, Set.of(last.get().loop()));
    return later.stream()
        .filter(each -> each.loop() < last.get().loop() || inLast.contains(each.loop()))
        .toList();
  }

  private void receive(Resident guest, List<Visit> own) throws Refusal {
    Visit first = own.get(0);
    Loop start = nest.loop(first.loop());
    entries.add(start.entry());
    Set<Atom> steady =
        nest.steeringValues().flatMap(value -> value.atoms().stream()).collect(toSet());
    Binding binding = new Binding(first, guest.initialized(), steady);
    needs =
        needs.and(
            study
                .premises()
                .ensuring(binding.of(guest.needs()), start.entry())
                .filter(study.premises()::isUseful)
                .orElseThrow(() -> new Refusal(Cause.NO_GUARD.at(-1))));
    for (Poly product : guest.small()) {
      small.add(binding.of(product));
    }
    for (List<Poly> lengths : guest.collapsed()) {
      List<Poly> most = new ArrayList<>();
      for (Poly length : lengths) {
        most.add(
            Ranges.of(binding.of(length), start.entry(), nest.id(), study.premises().prover())
                .map(Bounds::high)
                .orElseThrow(() -> new Refusal(Cause.NO_GUARD.at(-1))));
      }
      collapsed.add(most);
    }
    receiveData(
        guest,
        binding,
        first.firstStep(),
        own.stream().mapToInt(Visit::endStep).max().orElseThrow());
    Nest theirs = guest.study().nest();
    for (Launch launch : guest.launches()) {
      launches.add(
          new Launch(
              Stream.concat(start.around().stream(), idsOf(launch.around(), theirs, own).stream())
                  .toList(),
              Launch.within(nest, Set.copyOf(idsOf(launch.loops(), theirs, own))),
              Set.copyOf(idsOf(launch.spread(), theirs, own))));
    }
  }

  private static List<Integer> idsOf(Collection<Integer> loops, Nest theirs, List<Visit> own) {
    Set<Integer> headers = loops.stream().map(id -> theirs.loop(id).header()).collect(toSet());
    return own.stream().filter(each -> headers.contains(each.header())).map(Visit::loop).toList();
  }

  /** What a guest touches is in the nest, so its exact sections lie inside this region's. */
  private void receiveData(Resident guest, Binding binding, int first, int end) throws Refusal {
    List<Access> steps = nest.calleeLoops().steps();
    Set<Base> earlier = Set.copyOf(moved);
    for (Base theirs : guest.placement().moved()) {
      Base base = binding.of(theirs).base();
      int[] uses =
          IntStream.range(first, end).filter(i -> steps.get(i).base().equals(base)).toArray();
      if (uses.length == 0
          || !base.shape().element().equals(theirs.shape().element())
          || (guest.whole().contains(theirs) && !(theirs instanceof Base.Storage))) {
        throw refusal("a callee's view of an array");
      }
      IntStream.of(uses).forEach(deviceSteps::set);
      moved.add(base);
      shared |= earlier.contains(base);
      if (guest.whole().contains(theirs)) {
        whole.add(base);
      }
    }
    for (Base theirs : guest.onHost()) {
      if (!(theirs instanceof Base.Storage local
          && local.variable().storage() == Variable.Storage.AUTOMATIC)) {
        onHost.add(binding.of(theirs).base());
      }
    }
    // This region's guard tells any two of its own bases apart.
    for (Proof.Overlap overlap : guest.placement().overlaps(guest.study())) {
      Address one = binding.of(overlap.first());
      Address other = binding.of(overlap.second());
      if (one.base().equals(other.base()) && !(overlap.orSame() && one.equals(other))) {
        throw refusal("a call that passes one array twice");
      }
    }
  }

  boolean isEmpty() {
    return regions.isEmpty();
  }

  /** Whether two of them use one array. */
  boolean shareData() {
    return shared;
  }

  List<Region> regions() {
    return List.copyOf(regions);
  }

  List<Launch> launches() {
    return launches;
  }

  Condition needs() {
    return needs;
  }

  Set<Base> moved() {
    return moved;
  }

  /** The bases of which some guest uses the host's copy, where no update can go. */
  Set<Base> onHost() {
    return onHost;
  }

  /** The accesses that their kernels make. */
  List<Access> deviceAccesses() {
    return deviceSteps.stream().mapToObj(nest.calleeLoops().steps()::get).distinct().toList();
  }

  /** All the nest's others. One that is made in both ways is in both lists. */
  List<Access> otherAccesses() {
    List<Access> steps = nest.calleeLoops().steps();
    return isEmpty()
        ? nest.accesses()
        : IntStream.range(0, steps.size())
            .filter(i -> !deviceSteps.get(i))
            .mapToObj(steps::get)
            .distinct()
            .toList();
  }

  /** Adds the tests that no condition states. */
  void enforce(Enforcement tests) throws Refusal {
    // A region without loops is nobody's guest, so it stands aside while a caller holds the data.
    if (study.sites().isEmpty()) {
      tests.guard().add(new Expression.Prefix("!", Resident.FLAG));
    }
    for (Poly product : small) {
      tests.guard().keepSmall(product);
    }
    for (List<Poly> lengths : collapsed) {
      tests.guard().limitProduct(lengths, Stacks.MAX_COLLAPSED);
    }
  }

  /** Refuses a finished region that maps too little, or has builds in which a guest is missing. */
  void check(Region region, Enforcement tests) throws Refusal {
    for (Base base : whole) {
      if (!tests.isMappedWhole(base)) {
        throw refusal("a callee's view of an array");
      }
    }
    // Only a caller that reaches some guest raises the flag.
    if (study.sites().isEmpty()
        && entries.stream()
            .noneMatch(study.premises().prover().assuming(tests.guard().established())::proves)) {
      throw refusal("calls that may launch nothing");
    }
    Conditionals conditionals = new Conditionals(study.subject().unit());
    List<Expression> own = region.build().map(Expression::conjuncts).orElse(List.of());
    for (Region guest : regions) {
      int here = region.range().start();
      int there = guest.range().start();
      if (guest.build().isPresent()
          && (conditionals.definesIn(new Range(Math.min(here, there), Math.max(here, there)))
              || !own.containsAll(guest.build().get().conjuncts()))) {
        throw new Refusal(Cause.PREPROCESSOR.at(-1));
      }
    }
  }

  private static Refusal refusal(String what) {
    return new Refusal(Cause.NOT_ON_DEVICE.at(-1, what));
  }
}
