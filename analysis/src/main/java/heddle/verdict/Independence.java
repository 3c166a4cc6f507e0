package heddle.verdict;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.dependence.Cascade;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.scalars.Scalars;
import heddle.scalars.Sharing;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Shape;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Proves that the iterations of one loop of a study are independent, or says why not. */
final class Independence {
  private static final int MAX_PAIRS = 20_000;

  private final Study study;
  private final Site site;
  private final Nest nest;
  private final Body body;
  private final Cascade cascade;
  private final List<Proof.Overlap> overlaps = new ArrayList<>();
  private final Set<Atom.Load> rising = new LinkedHashSet<>();
  private Condition condition = Condition.always();
  private int tested;

  Independence(Study study, Site site) {
    this.study = study;
    this.site = site;
    this.nest = study.nest();
    this.body = study.subject().body();
    this.cascade = new Cascade(study.premises());
  }

  Proof prove() throws Refusal {
    if (!nest.obstacles().isEmpty()) {
      throw new Refusal(nest.obstacles().get(0).reason());
    }
    Loop loop = study.loopAt(site);
    Exits.check(study, site);
    Sharing sharing = Scalars.sharingOf(body, site, loop, study.subject().exactFloat());
    if (loop.count().isEmpty()) {
      throw new Refusal(Cause.UNCOUNTED.at(-1));
    }
    if (loop.borrows()) {
      throw new Refusal(Cause.UNKNOWN_POINTER.at(-1));
    }
    OwnVariables variables = new OwnVariables(study, site);
    variables.checkStack();
    condition = study.requirements();

    ImmutableSet<Variable> own = variables.all();
    ListMultimap<Base, Access> byBase = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (Access access : nest.accesses()) {
      if (access.base() instanceof Base.Storage storage) {
        if (study.subject().pragmas().isThreadPrivate(storage.variable())) {
          throw new Refusal(Cause.THREAD_LOCAL.at(access.offset()));
        }
        if (own.contains(storage.variable())) {
          continue;
        }
      }
      if (access.loops().contains(loop.id())) {
        byBase.put(access.base(), access);
      }
    }
    RemedySearch remedies = new RemedySearch(study, site, loop, sharing);
    for (Base base : byBase.keySet()) {
      order(loop, byBase.get(base), remedies);
    }
    List<List<Base>> pairs = study.pairsAmong(byBase);
    leaveToInspector(pairs, byBase, remedies);
    for (List<Base> pair : pairs) {
      separate(
          loop,
          byBase.get(pair.get(0)),
          byBase.get(pair.get(1)),
          pair.stream().anyMatch(remedies::treats));
    }
    separateInitializer(loop, byBase);
    return new Proof(
        loop,
        condition,
        overlaps.stream().distinct().toList(),
        sharing,
        remedies.found(),
        List.copyOf(rising));
  }

  /** Settles the accesses of one base among themselves. */
  private void order(Loop loop, List<Access> accesses, RemedySearch remedies) throws Refusal {
    Condition before = condition;
    List<Access> rest = remedies.accumulate(accesses, condition);
    try {
      compare(loop, rest, rest, Poly.ZERO);
    } catch (Refusal refusal) {
      condition = before;
      Cause cause = refusal.reason().cause();
      boolean irregular = cause == Cause.INDIRECT_SUBSCRIPT || cause == Cause.UNKNOWN_POINTER;
      if (rest.size() < accesses.size() || accesses.get(0).base() instanceof Base.Anonymous) {
        throw refusal;
      }
      Optional<Condition> scratch = remedies.privatize(accesses, condition);
      if (scratch.isPresent()) {
        condition = condition.and(scratch.get());
        return;
      }
      if (!irregular) {
        throw refusal;
      }
      if (remedies.scatter(accesses)) {
        return;
      }
      checkInspectable(loop, accesses, refusal);
      Optional<Atom.Load> list =
          study.assumptions().listsRise()
              ? RisingLists.behind(study, loop, accesses)
              : Optional.empty();
      list.ifPresentOrElse(
          rising::add, () -> remedies.inspect(accesses.get(0).base(), refusal.reason()));
    }
  }

  /** An inspector that is sure to fail would only keep the loops inside from their threads. */
  private void checkInspectable(Loop loop, List<Access> accesses, Refusal otherwise)
      throws Refusal {
    if (!accesses.get(0).base().isFixedIn(loop.id())) {
      return;
    }
    Condition before = condition;
    List<Access> regular =
        accesses.stream().filter(access -> !access.followsDataIn(loop.id())).toList();
    try {
      compare(loop, regular, regular, Poly.ZERO);
    } catch (Refusal refusal) {
      if (refusal.reason().cause() == Cause.DEPENDENCE) {
        throw refusal;
      }
    }
    condition = before;
    if (accesses.stream().anyMatch(access -> access.write() && repeats(access, loop))) {
      throw otherwise;
    }
  }

  /** Whether an access goes to the same places in every iteration. */
  private static boolean repeats(Access access, Loop loop) {
    Condition when = access.domain().without(loop.count().orElseThrow().stay());
    return Stream.concat(access.address().parts().stream(), when.values())
        .noneMatch(
            part ->
                part.mentions(atom -> atom.equals(loop.counter()) || atom instanceof Atom.Unknown));
  }

  /** Hands the inspector each pair with a base that it lists anyway, or that has no fixed place. */
  private void leaveToInspector(
      List<List<Base>> pairs, ListMultimap<Base, Access> byBase, RemedySearch remedies)
      throws Refusal {
    for (int i = 0; i < pairs.size(); i++) {
      List<Base> pair = pairs.get(i);
      Optional<Base> loose =
          pair.stream()
              .filter(base -> remedies.isInspected(base) || !base.isFixedIn(nest.id()))
              .findFirst();
      if (loose.isPresent()) {
        Reason otherwise = Cause.UNKNOWN_POINTER.at(byBase.get(loose.get()).get(0).offset());
        if (pair.stream().anyMatch(remedies::treats)) {
          throw new Refusal(otherwise);
        }
        pair.forEach(base -> remedies.inspect(base, otherwise));
        pairs.remove(i);
        i = -1;
      }
    }
  }

  /** Tests the writes of one base against the accesses of the same base or one at a known shift. */
  private void compare(Loop loop, List<Access> writers, List<Access> others, Poly shift)
      throws Refusal {
    List<Access> candidates = distinct(others);
    for (Access write : distinct(writers).stream().filter(Access::write).toList()) {
      if (!write.base().isFixedIn(loop.id())) {
        throw new Refusal(Cause.UNKNOWN_POINTER.at(write.offset()));
      }
      for (Access other : candidates) {
        if (++tested > MAX_PAIRS) {
          throw new Refusal(Cause.TOO_COMPLEX.at(-1));
        }
        Cascade.Outcome outcome = cascade.test(loop, write, other, shift, condition);
        if (outcome instanceof Cascade.Independent independent) {
          condition = condition.and(independent.condition());
        } else if (outcome instanceof Cascade.Dependent dependent) {
          throw new Witness(study, dependent).refusal();
        } else {
          Cause cause =
              ((Cascade.Undecided) outcome).dependsOnData()
                  ? Cause.INDIRECT_SUBSCRIPT
                  : Cause.UNDECIDED;
          throw new Refusal(
              cause.at(write.offset(), study.nameOf(write.base())).and(other.offset()));
        }
      }
    }
  }

  /** One access for each place and domain: a write where there is one, and reads first. */
  private static List<Access> distinct(List<Access> accesses) {
    Map<List<Object>, Access> kept = new LinkedHashMap<>();
    for (Access access : accesses) {
      kept.merge(
          List.of(access.address(), access.bytes(), access.domain()),
          access,
          (old, next) -> old.write() ? old : next.write() ? next : old);
    }
    return kept.values().stream().sorted(Comparator.comparing(Access::write)).toList();
  }

  /**
   * Settles two bases that may overlap.
   *
   * @param strictly whether they must not overlap at all, even within one iteration
   */
  private void separate(Loop loop, List<Access> left, List<Access> right, boolean strictly)
      throws Refusal {
    Base a = left.get(0).base();
    Base b = right.get(0).base();
    for (Access access : List.of(left.get(0), right.get(0))) {
      if (!access.base().isFixedIn(nest.id())) {
        throw new Refusal(Cause.UNKNOWN_POINTER.at(access.offset()));
      }
    }
    boolean steers = strictly || study.frozenBases().contains(a) || study.frozenBases().contains(b);
    Optional<Poly> distance = study.origins().distance(a, b).filter(Poly::isConstant);
    if (distance.isPresent() && !steers) {
      compare(loop, left, right, distance.get());
      compare(loop, right, left, distance.get().negate());
    } else {
      overlaps.add(new Proof.Overlap(a, b, !steers && goInStep(loop, left, right)));
    }
  }

  /** Each thread may evaluate the initializer, and do so after another has begun to write. */
  private void separateInitializer(Loop loop, ListMultimap<Base, Access> inLoop) throws Refusal {
    Range text = site.source().range();
    for (Access read : study.accessesUnder(text)) {
      if (read.loops().equals(loop.around())
          || (!read.loops().contains(loop.id()) && text.contains(read.offset()))) {
        for (Base written : inLoop.keySet()) {
          if (written.equals(read.base())) {
            compare(loop, inLoop.get(written), List.of(read), Poly.ZERO);
          } else if (study.mayClobber(inLoop.get(written), List.of(read))) {
            separate(loop, inLoop.get(written), List.of(read), true);
          }
        }
      }
    }
  }

  /** Whether the loop stays parallel if two pointers are equal, as in {@code a[i] = 2 * b[i]}. */
  private boolean goInStep(Loop loop, List<Access> left, List<Access> right) {
    Shape shape = left.get(0).base().shape();
    Shape other = right.get(0).base().shape();
    if (shape.rank() > 1
        || !shape.levels().equals(other.levels())
        || (shape.array() && other.array())) {
      return false;
    }
    List<Access> others = distinct(right);
    for (Access a : distinct(left)) {
      for (Access b : others) {
        if ((a.write() || b.write()) && !cascade.neverMeet(loop, a, b, condition)) {
          return false;
        }
      }
    }
    return true;
  }
}
