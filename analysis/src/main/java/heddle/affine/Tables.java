package heddle.affine;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Access;
import heddle.memory.RowTable;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.verdict.Proof;
import heddle.verdict.Separations;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says which bases of a nest are one array. The rows of a table are, with their number as the first
 * subscript. That holds if no written row shares a byte with anything else, which a guard tests.
 */
final class Tables {
  private final Study study;
  private final List<Access> accesses;
  private final List<RowTable> tables;
  private final Set<String> written;

  Tables(Study study) throws Refusal {
    this.study = study;
    this.accesses = study.nest().accesses();
    this.tables =
        accesses.stream()
            .map(Access::base)
            .filter(base -> !isFixed(base))
            .flatMap(base -> RowTable.of(base).stream())
            .filter(table -> isFixed(table.holder()) && !(table.holder() instanceof Base.Anonymous))
            .filter(table -> writes().noneMatch(table.holder()::equals))
            .distinct()
            .toList();
    this.written = writes().map(this::arrayOf).collect(Collectors.toSet());
    // The nest takes an integer in `a[k]` to keep its value while only `a[i]` is written.
    for (Base steering : study.nest().steeringBases()) {
      if (of(steering).isPresent() && isWritten(steering)) {
        throw new Refusal(Cause.UNKNOWN_POINTER.at(-1));
      }
    }
  }

  private boolean isFixed(Base base) {
    return base.isFixedIn(study.nest().id());
  }

  private Stream<Base> writes() {
    return accesses.stream().filter(Access::write).map(Access::base);
  }

  Optional<RowTable> of(Base base) {
    return RowTable.of(base).filter(tables::contains);
  }

  /** The name of the array that a base is, or is a row of. */
  String arrayOf(Base base) {
    return of(base).map(RowTable::key).orElse(base.key());
  }

  /** Whether the nest writes any part of that array. */
  boolean isWritten(Base base) {
    return written.contains(arrayOf(base));
  }

  /** Whether a base holds the pointers of a table. The nest only reads those. */
  boolean isHolder(Base base) {
    return tables.stream().anyMatch(table -> table.holder().equals(base));
  }

  /** What the touches take to be apart, and only a test can tell so. */
  Separations separations() throws Refusal {
    List<Proof.Overlap> overlaps = new ArrayList<>();
    Set<RowTable> listed = new LinkedHashSet<>();
    Set<Base> others = new LinkedHashSet<>();
    writes().flatMap(base -> of(base).stream()).filter(all -> !all.owned()).forEach(listed::add);
    for (List<Base> pair : study.doubtfulPairs()) {
      List<Base> plain = pair.stream().filter(base -> of(base).isEmpty()).toList();
      if (!plain.stream().allMatch(this::isFixed)) {
        throw new Refusal(Cause.UNKNOWN_POINTER.at(-1));
      }
      if (plain.stream().anyMatch(base -> Touches.isDeclaredIn(study.range(), base))
          || arrayOf(pair.get(0)).equals(arrayOf(pair.get(1)))) {
        continue;
      }
      if (plain.size() == pair.size()) {
        overlaps.add(new Proof.Overlap(pair.get(0), pair.get(1), false));
        continue;
      }
      if (pair.stream().anyMatch(this::decidesTheRows)) {
        throw new Refusal(Cause.UNKNOWN_POINTER.at(-1));
      }
      pair.forEach(base -> of(base).ifPresent(listed::add));
      others.addAll(plain);
    }
    return new Separations(List.copyOf(overlaps), List.copyOf(listed), List.copyOf(others));
  }

  /** Overwriting such a base could keep the nest from pointers that the test would load. */
  private boolean decidesTheRows(Base base) {
    boolean loaded =
        study
            .nest()
            .steeringValues()
            .flatMap(value -> value.atoms().stream())
            .anyMatch(atom -> atom instanceof Atom.Load load && load.address().base().equals(base));
    boolean leadsElsewhere =
        accesses.stream()
            .map(Access::base)
            .filter(other -> of(other).isEmpty())
            .anyMatch(
                other -> other instanceof Base.Loaded far && far.address().base().equals(base));
    return study.nest().steeringBases().contains(base)
        && (loaded || leadsElsewhere || !isHolder(base));
  }
}
