package heddle.generator;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import heddle.api.Target;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a trial saw of one function. */
final class Observation {
  /** The claims that the tracer tests, in the order in which it counts them. */
  static final List<Fault.Kind> CLAIMS =
      List.of(Fault.Kind.VERDICT, Fault.Kind.GUARD, Fault.Kind.BOUNDS, Fault.Kind.WITNESS);

  private final Specimen specimen;
  private final List<Fault> faults = new ArrayList<>();
  private final Set<Target> parallel = EnumSet.noneOf(Target.class);
  private final Multiset<Fault.Kind> tested = EnumMultiset.create(Fault.Kind.class);
  private final Set<Form> forms = EnumSet.noneOf(Form.class);
  private int calls;

  Observation(Specimen specimen) {
    this.specimen = specimen;
  }

  /** Keeps the first fault of each kind. */
  void add(Fault fault) {
    if (faults.stream().noneMatch(known -> known.kind() == fault.kind())) {
      faults.add(fault);
    }
  }

  /** Notes a call without undefined behaviour, and how often it tested each of {@link #CLAIMS}. */
  void traced(List<Integer> counts) {
    calls++;
    for (int i = 0; i < CLAIMS.size(); i++) {
      tested.add(CLAIMS.get(i), counts.get(i));
    }
  }

  void wrote(String output, Target target) {
    Stream.of(Form.values()).filter(form -> form.isIn(output, target)).forEach(forms::add);
  }

  boolean has(Form form) {
    return forms.contains(form);
  }

  void ranInParallel(Target target) {
    parallel.add(target);
  }

  Specimen specimen() {
    return specimen;
  }

  List<Fault> faults() {
    return faults;
  }

  int calls() {
    return calls;
  }

  boolean tested(Fault.Kind claim) {
    return tested.contains(claim);
  }

  boolean wasParallel(Target target) {
    return parallel.contains(target);
  }
}
