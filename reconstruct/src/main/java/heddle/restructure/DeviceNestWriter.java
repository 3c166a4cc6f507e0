package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.edit.Excerpts;
import heddle.plan.Allocations;
import heddle.plan.Frames;
import heddle.plan.NewKernel;
import heddle.plan.NewNest;
import heddle.plan.Profile;
import heddle.plan.Region;
import heddle.plan.Shipment;
import heddle.plan.Transfer;
import heddle.plan.Tuning;
import heddle.solver.Scheduler;
import heddle.symbolic.Poly;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns stages into a region: the kernels, their data, and the guard that they need. */
final class DeviceNestWriter {
  /** What a core does in a microsecond. */
  private static final int OPERATIONS = 4000;

  private final Stages stages;
  private final AffineNest nest;
  private final Profile profile;
  private final Storage storage;
  private final Vocabulary words;
  private final StageWriter writer;

  DeviceNestWriter(Stages stages, Profile profile, Scheduler scheduler) throws Refusal {
    this.stages = stages;
    this.nest = stages.nest();
    this.profile = profile;
    Excerpts source =
        Excerpts.of(nest.study().subject().unit().source(), nest.study().range())
            .orElseThrow(() -> new Refusal(Cause.UNCOPYABLE.at(-1, "text that can't be moved")));
    this.words = new Vocabulary(nest);
    this.storage = new Storage(nest, words);
    this.writer =
        new StageWriter(
            stages,
            new LoopWriter.Tools(
                nest,
                scheduler,
                words,
                new Directives(false, false),
                new StepWriter(nest, words, storage, source, true)),
            profile.tunes(Tuning.PERSISTENT));
  }

  Region region(Shipment shipment) throws Refusal {
    Study study = nest.study();
    List<Statement> code = writer.write();
    Poly waiting =
        stages.outermost().stream()
            .map(stage -> waitingIn(stage, List.of()))
            .reduce(Poly.ZERO, Poly::plus);
    Enforcement tests =
        shipment.guard(
            nest.needs().and(words.limits()),
            nest.coordinates().meaningOf(waiting),
            stages.all().anyMatch(Stage.Sequence.class::isInstance));
    List<Statement> before = words.declarations(tests.guard());
    List<Transfer> transfers = new ArrayList<>(shipment.transfers(tests));
    transfers.addAll(sharedNumbers());
    Allocations allocations = new Allocations();
    List<Statement> standIns = storage.allocate(tests, allocations);
    transfers.addAll(storage.pools());
    List<Statement> releases = allocations.commit(tests.guard());
    List<NewKernel> kernels =
        writer.finish(body -> withThoseOf(standIns, body), shipment.constant());
    return new Frames(new Conditionals(study.subject().unit()))
        .region(
            study,
            tests.guard(),
            new NewNest(changes(), reordersSums(), code, kernels),
            before,
            releases,
            transfers,
            shipment);
  }

  private static List<Statement> withThoseOf(List<Statement> declarations, List<Statement> body) {
    List<String> used =
        Conditionals.wordsOf(String.join("\n", new Statement.Block(body).lines("")));
    return Stream.concat(
            declarations.stream()
                .filter(each -> used.contains(((Statement.Declaration) each).name())),
            body.stream())
        .toList();
  }

  /** The variables that pass values from one instance to others, and so live on the device. */
  private List<Transfer> sharedNumbers() throws Refusal {
    List<Transfer> all = new ArrayList<>();
    for (Variable variable : nest.sharedNumbers()) {
      if (variable.register() || variable.opaque()) {
        throw new Refusal(
            Cause.NOT_ON_DEVICE.at(-1, "the `register` variable `" + variable.name() + "`"));
      }
      all.add(new Transfer(variable.name(), Optional.empty(), Transfer.Direction.BOTH));
    }
    return all;
  }

  /**
   * The operations that a core does during a stage's barriers, and what each thread does in turn.
   */
  private Poly waitingIn(Stage stage, List<Row> around) {
    if (stage instanceof Stage.Sequence loop) {
      return loop.body().stream()
          .map(inner -> waitingIn(inner, DeviceTiming.with(around, loop.row())))
          .reduce(Poly.ZERO, Poly::plus);
    }
    boolean persists = !around.isEmpty() && profile.tunes(Tuning.PERSISTENT);
    Poly once =
        Poly.of(
            persists
                ? (long) (DeviceTiming.BARRIER * OPERATIONS)
                : profile.gpu().orElseThrow().costs().launch());
    if (stage instanceof Stage.Phase phase) {
      for (Step step : phase.steps()) {
        Poly turns =
            DeviceTiming.inTurn(step, phase, around).stream()
                .map(Axis::length)
                .reduce(Poly.ONE, Poly::times);
        once = once.plus(turns.times((long) (DeviceTiming.TURN * OPERATIONS)));
      }
    }
    Step step = stage.steps().get(0);
    for (Row row : around) {
      double[] factors = Basis.coefficientsOf(row.at(step), step);
      Poly length = Poly.ZERO;
      for (int i = 0; i < factors.length; i++) {
        length = length.plus(step.axes().get(i).length().times(Math.round(Math.abs(factors[i]))));
      }
      once = once.times(length.isZero() ? Poly.ONE : length);
    }
    return once;
  }

  private boolean reordersSums() {
    return stages
        .all()
        .anyMatch(
            stage ->
                (stage instanceof Stage.Phase phase && phase.summed().isPresent())
                    || (stage instanceof Stage.Product tiles
                        && tiles.product().terms().size() > 1));
  }

  private List<String> changes() {
    List<String> changes = new ArrayList<>();
    long parts = stages.all().filter(stage -> !(stage instanceof Stage.Sequence)).count();
    changes.add(parts == 1 ? "one parallel phase" : parts + " phases");
    if (stages.all().anyMatch(Stage.Product.class::isInstance)) {
      changes.add("products in tiles");
    }
    if (profile.tunes(Tuning.PERSISTENT)
        && stages
            .all()
            .anyMatch(stage -> stage instanceof Stage.Sequence && !StageWriter.hasProduct(stage))) {
      changes.add("a serial loop inside its kernel");
    }
    return changes;
  }
}
