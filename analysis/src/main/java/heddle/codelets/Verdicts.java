package heddle.codelets;

import heddle.codelets.Offloads.Callsite;
import heddle.directives.Construct;
import heddle.directives.Hmpp;
import heddle.directives.Notation;
import heddle.races.Fault;
import heddle.races.Judgement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code check} says of HMPP directives. */
public final class Verdicts {
  private static final String UNFOLLOWED =
      "nothing shows what other names and functions do to data that a device holds";

  private Verdicts() {}

  /**
   * A directive that only declares or allocates has a verdict only if something is wrong with it.
   */
  public static List<Judgement> of(List<Hmpp> directives, Offloads offloads) {
    List<Judgement> judgements = new ArrayList<>();
    for (Hmpp directive : directives) {
      List<Remark> remarks =
          offloads.remarks().stream().filter(each -> each.directive().equals(directive)).toList();
      List<Fault> faults = remarks.stream().flatMap(each -> each.fault().stream()).toList();
      Optional<String> doubt =
          remarks.stream().map(Remark::text).findFirst().or(() -> doubtOf(directive, offloads));
      boolean acts =
          switch (directive.kind()) {
            case CODELET, CALLSITE, ADVANCEDLOAD, DELEGATEDSTORE, SYNCHRONIZE -> true;
            case ACQUIRE, ALLOCATE, RELEASE, GROUP, MAP, MAPBYNAME -> false;
          };
      if (acts || !remarks.isEmpty()) {
        Construct construct =
            new Construct(
                Notation.HMPP,
                directive.name(),
                List.of(Construct.Kind.UNSUPPORTED),
                List.of(),
                directive.lines().get(0),
                Optional.empty(),
                Optional.empty(),
                List.of());
        judgements.add(new Judgement(construct, faults, doubt.filter(any -> faults.isEmpty())));
      }
    }
    return judgements;
  }

  private static Optional<String> doubtOf(Hmpp directive, Offloads offloads) {
    if (!offloads.directives().contains(directive)) {
      return Optional.of("its codelet isn't offloaded");
    }
    Optional<Callsite> call =
        offloads.callsites().stream()
            .filter(each -> each.directive().equals(directive))
            .findFirst();
    if (call.isPresent()) {
      boolean holds = call.get().asynchronous() || (call.get().loaded() | call.get().kept()) != 0;
      return holds ? Optional.of(UNFOLLOWED) : doubtOf(call.get().codelet());
    }
    return directive.kind() == Hmpp.Kind.CODELET
        ? offloads.codelets().stream()
            .filter(
                each -> each.variants().stream().anyMatch(own -> own.directive().equals(directive)))
            .findFirst()
            .flatMap(Verdicts::doubtOf)
        : Optional.of(UNFOLLOWED);
  }

  private static Optional<String> doubtOf(Codelet codelet) {
    return codelet.arguments().stream()
        .filter(each -> each.buffer() >= 0 && each.usage().reach().isEmpty())
        .findFirst()
        .map(
            each ->
                "nothing shows that `"
                    + each.parameter().name()
                    + "` stays within its stated size");
  }
}
