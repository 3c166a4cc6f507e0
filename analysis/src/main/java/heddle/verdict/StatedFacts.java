package heddle.verdict;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.Hints;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a study takes on the user's word. */
public final class StatedFacts {
  private final Study study;
  private final List<Hints.Apart> apart;

  StatedFacts(Study study) {
    this.study = study;
    this.apart =
        study.subject().unit().syntax().hints().apart().stream()
            .filter(hint -> hint.function().equals(study.subject().function().range()))
            .filter(hint -> hint.text().contains(study.range()))
            .toList();
  }

  /** Whether a comment says so. Of two pointers at a known distance, the analysis knows better. */
  boolean areApart(Base first, Base second) {
    return apart.stream()
            .anyMatch(
                hint -> {
                  Optional<String> a = nameIn(hint, first);
                  Optional<String> b = nameIn(hint, second);
                  return a.isPresent() && b.isPresent() && !a.equals(b);
                })
        && study.origins().distance(first, second).filter(Poly::isConstant).isEmpty();
  }

  private Optional<String> nameIn(Hints.Apart hint, Base base) {
    if (base instanceof Base.Anonymous) {
      return Optional.empty();
    }
    String spelled = study.nameOf(base);
    return hint.names().stream()
        .filter(name -> List.of(name, "this->" + name, name + ".data()").contains(spelled))
        .findFirst();
  }

  /** The facts that make a difference to the study, each as a clause. */
  public List<String> used() {
    List<String> facts = new ArrayList<>();
    ListMultimap<Base, Access> byBase = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    study.nest().accesses().forEach(access -> byBase.put(access.base(), access));
    List<Base> bases = apart.isEmpty() ? List.of() : List.copyOf(byBase.keySet());
    for (int i = 0; i < bases.size(); i++) {
      Base first = bases.get(i);
      for (Base second : bases.subList(i + 1, bases.size())) {
        if (areApart(first, second) && study.mayMeet(byBase.get(first), byBase.get(second))) {
          facts.add("`" + study.nameOf(first) + "` and `" + study.nameOf(second) + "` are apart");
        }
      }
    }
    study.nest().takenAsPure().forEach(name -> facts.add("`" + name + "` is pure"));
    return facts;
  }
}
