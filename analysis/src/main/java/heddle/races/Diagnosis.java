package heddle.races;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.Site;
import heddle.probes.Copy;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.probes.Scope;
import heddle.simulation.Incident;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names the fault behind an incident, and finds its fix. */
final class Diagnosis {
  private record Cure(Flaw flaw, Optional<Fix> fix) {
    Cure(Flaw flaw) {
      this(flaw, Optional.empty());
    }
  }

  private final Evaluations evaluations;
  private final List<Suspicion> suspicions;
  private final Predicate<Construct> isHeddles;

  Diagnosis(Evaluations evaluations, List<Suspicion> suspicions, Predicate<Construct> isHeddles) {
    this.evaluations = evaluations;
    this.suspicions = suspicions;
    this.isHeddles = isHeddles;
  }

  Fault of(Trials.Evidence evidence) {
    Incident incident = evidence.incident();
    Cure cure = cureOf(incident);
    List<Integer> places =
        Stream.concat(
                incident.sites().stream()
                    .map(incident.at().unit().text()::original)
                    .filter(offset -> offset >= 0),
                incident.datum().stream().map(datum -> datum.item().range().start()))
            .distinct()
            .toList();
    String given =
        evidence.given().isEmpty() ? "" : "with " + String.join(", ", evidence.given()) + ", ";
    return new Fault(
        cure.flaw, incident.name(), places, Optional.of(given + incident.story()), cure.fix);
  }

  private Cure cureOf(Incident incident) {
    Occurrence at = incident.at();
    Optional<Home> home =
        incident
            .variable()
            .flatMap(
                variable ->
                    at.named().stream()
                        .filter(each -> each.variable().equals(variable))
                        .findFirst());
    return switch (incident.kind()) {
      case RACE ->
          home.flatMap(shared -> ofSharing(incident, shared))
              .orElseGet(() -> new Cure(isGuarded(incident) ? Flaw.WEAK_GUARD : Flaw.RACE));
      case LANES ->
          home.flatMap(shared -> ofSharing(incident, shared))
              .orElseGet(() -> new Cure(isGuarded(incident) ? Flaw.WEAK_GUARD : Flaw.UNSAFE_SIMD));
      case OVERTAKING -> new Cure(Flaw.UNSAFE_NOWAIT, Fixes.without(at, Clause.Key.NOWAIT));
      case UNSET -> ofUnset(at, home.orElseThrow());
      case LOST ->
          home.flatMap(own -> roleIn(at, own, at))
              .filter(cure -> cure.flaw != Flaw.MISSING_PRIVATE)
              .orElse(new Cure(Flaw.MISSING_LASTPRIVATE));
      case STEP -> home.flatMap(own -> linear(at, own)).orElse(new Cure(Flaw.MISSING_LINEAR));
      case OUTSIDE_SECTION -> new Cure(Flaw.SHORT_SECTION, resized(incident));
      case PAST_OBJECT -> new Cure(Flaw.LONG_SECTION, resized(incident));
      case UNMAPPED -> new Cure(Flaw.MISSING_SECTION);
      case NOT_SENT, NOT_FETCHED, CLOBBERED ->
          new Cure(Flaw.WRONG_DIRECTION, Fixes.bothWays(at, incident.datum().orElseThrow()));
      case STALE_HOST -> new Cure(Flaw.STALE_HOST);
      case STALE_DEVICE -> new Cure(Flaw.STALE_DEVICE);
    };
  }

  /** Whether a guard is there to rule out the inputs with which two accesses meet. */
  private boolean isGuarded(Incident race) {
    Scope scope = race.at().scope();
    boolean guarded = scope.has(Clause.Key.IF) || isHeddles.test(scope.construct());
    List<Suspicion.Kind> kinds =
        suspicions.stream()
            .filter(each -> race.sites().contains(each.site()))
            .map(Suspicion::kind)
            .toList();
    return !kinds.contains(Suspicion.Kind.CERTAIN)
        && (kinds.contains(Suspicion.Kind.TESTED) || (guarded && !kinds.isEmpty()));
  }

  /** A race on a variable itself, which a clause on the team or on one loop of it would end. */
  private Optional<Cure> ofSharing(Incident race, Home home) {
    Occurrence team = race.at();
    List<Instruction> uses = team.instructions().stream().filter(home::isUsedBy).toList();
    if (!race.sites().stream().allMatch(team.code()::contains)) {
      return Optional.empty();
    }
    Optional<Occurrence> loop =
        team.andInner()
            .filter(each -> each.scope().spreads() && each.code().contains(race.sites().get(0)))
            .findFirst();
    if (loop.isPresent()) {
      boolean only = uses.stream().allMatch(loop.get()::holds);
      // A total of several teams is combined where they are made.
      Occurrence owner = only && !team.scope().is(Construct.Kind.THREADS) ? team : loop.get();
      Optional<Cure> cure = roleIn(loop.get(), home, owner);
      if (cure.isPresent()) {
        return cure;
      }
    }
    return isAutomatic(home)
            && home.isScalar()
            && !team.readsBeforeSetting(home)
            && !team.isReadAfter(home)
        ? Optional.of(
            new Cure(Flaw.MISSING_PRIVATE, Fixes.sharing(team, home, clause("private", home))))
        : Optional.empty();
  }

  /** What a loop needs for a variable that it sets, with the reduction going to its owner. */
  private Optional<Cure> roleIn(Occurrence loop, Home home, Occurrence owner) {
    if (loop.loops().isEmpty()) {
      return Optional.empty();
    }
    Optional<String> operator = loop.foldsInto(home, loop.loops().get(0));
    if (operator.isPresent() && !loop.counters().contains(home.address())) {
      String clause = "reduction(" + operator.get() + " : " + home.variable().name() + ")";
      return Optional.of(new Cure(Flaw.MISSING_REDUCTION, Fixes.sharing(owner, home, clause)));
    }
    boolean counts = loop.counters().contains(home.address());
    boolean carried =
        home.isScalar()
            ? !counts && loop.carries(home)
            : !ClauseProof.setsWhatItReads(evaluations, loop, home);
    if (carried) {
      return linear(loop, home);
    }
    if (loop.isReadAfter(home) || !isAutomatic(home)) {
      boolean last = home.isScalar() && (counts || loop.alwaysSets(home));
      return Optional.of(
              new Cure(
                  Flaw.MISSING_LASTPRIVATE, Fixes.sharing(loop, home, clause("lastprivate", home))))
          .filter(any -> last);
    }
    return Optional.of(
        new Cure(Flaw.MISSING_PRIVATE, Fixes.sharing(loop, home, clause("private", home))));
  }

  private static boolean isAutomatic(Home home) {
    return home.variable().storage() == Variable.Storage.AUTOMATIC;
  }

  private Cure ofUnset(Occurrence at, Home home) {
    if (at.scope().spreads() && home.isScalar() && at.assigns(home)) {
      return roleIn(at, home, at)
          .filter(cure -> cure.flaw == Flaw.MISSING_REDUCTION || cure.flaw == Flaw.MISSING_LINEAR)
          .orElse(new Cure(Flaw.MISSING_FIRSTPRIVATE));
    }
    boolean kept = at.copyOf(home.variable()).filter(Copy::out).isEmpty();
    return new Cure(
        Flaw.MISSING_FIRSTPRIVATE,
        Fixes.sharing(at, home, clause("firstprivate", home)).filter(any -> kept));
  }

  /** A variable that each iteration moves once, by a literal. */
  private static Optional<Cure> linear(Occurrence loop, Home home) {
    Body body = loop.body();
    List<Instruction> stores = loop.instructions().stream().filter(home::isSetBy).toList();
    if (stores.size() != 1
        || !loop.alwaysSets(home)
        || !(home.variable().type() instanceof CType.Integral)) {
      return Optional.empty();
    }
    Site site = loop.loops().get(0);
    return body.definition(stores.get(0).operand(0))
        .filter(sum -> body.flow().isInSameLoop(body.blockOf(sum), site.blocks().header()))
        .filter(sum -> sum.opcode() == Opcode.ADD || sum.opcode() == Opcode.SUB)
        .filter(
            sum ->
                body.definition(sum.operand(0), Opcode.LOAD).filter(home::isTouchedBy).isPresent())
        .filter(sum -> sum.operand(1) instanceof Operand.Literal)
        .map(
            sum -> {
              BigInteger step = ((Operand.Literal) sum.operand(1)).value();
              String clause =
                  "linear("
                      + home.variable().name()
                      + " : "
                      + (sum.opcode() == Opcode.ADD ? step : step.negate())
                      + ")";
              return new Cure(Flaw.MISSING_LINEAR, Fixes.sharing(loop, home, clause));
            });
  }

  private static String clause(String name, Home home) {
    return name + "(" + home.variable().name() + ")";
  }

  private Optional<Fix> resized(Incident incident) {
    return incident
        .datum()
        .flatMap(
            datum ->
                Resizing.of(
                    evaluations,
                    incident.at(),
                    datum,
                    incident.kind() == Incident.Kind.PAST_OBJECT));
  }
}
