package heddle.plan;

import heddle.directives.Conditionals;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A stretch of statements with one guard.
 *
 * @param range one loop, or a run of neighbouring loops or calls
 * @param setup the statements that run before the guard's last tests, declarations first
 * @param guard tests that must all hold, in order, for the kernels to run in parallel
 * @param copied whether the guard chooses between a copy and the original, and isn't a clause
 * @param inBlock whether the range is made of whole statements of a block
 * @param several whether the range is more than one statement
 * @param transfers what lives on the device while it runs
 * @param stretches what one thread of the device runs between the kernels
 * @param callees the file's functions that its kernels call
 * @param build the preprocessor's test for the builds in which the analysis holds
 * @param instances in a template, a test for each instance in which it holds; else none
 * @param team present if its kernels share one team of the host's threads
 * @param fallbacks humbler regions in the original text, which runs if the guard fails
 */
public record Region(
    Range range,
    List<Statement> setup,
    List<Expression> guard,
    boolean copied,
    boolean inBlock,
    boolean several,
    List<Kernel> kernels,
    Rewrite rewrite,
    List<Transfer> transfers,
    List<Stretch> stretches,
    List<Range> callees,
    Optional<Expression> build,
    List<Expression> instances,
    Optional<Team> team,
    Residence residence,
    List<Region> fallbacks) {

  /** The same region, with others in its original text. */
  public Region withFallbacks(List<Region> more) {
    List<Region> all = Stream.concat(fallbacks.stream(), more.stream()).toList();
    return with(guard, copied, build, instances, team, all);
  }

  /** The same kernels, on one team. */
  Region on(Team shared) {
    return with(guard, copied, build, instances, Optional.of(shared), fallbacks);
  }

  /** The same region, with one test for its guard. */
  public Region guardedBy(Expression test, boolean twoVersions) {
    return with(List.of(test), twoVersions, build, instances, team, fallbacks);
  }

  /** Whether its original text runs, in every build and instance, just if its guard fails. */
  public boolean takesFallbacks() {
    return copied && !guard.isEmpty() && instances.isEmpty();
  }

  /** This region, its fallbacks, and theirs. */
  public Stream<Region> andFallbacks() {
    return Stream.concat(Stream.of(this), fallbacks.stream().flatMap(Region::andFallbacks));
  }

  /** The same text, for some instances of its template. */
  public Region forInstances(List<Expression> tests) {
    return with(guard, copied, build, tests, team, fallbacks);
  }

  /** The same text, for those of its builds that also pass a test of the preprocessor's. */
  public Region forBuilds(Expression test) {
    Expression both = build.map(own -> Expression.join("&&", List.of(test, own))).orElse(test);
    return with(guard, copied, Optional.of(both), instances, team, fallbacks);
  }

  private Region with(
      List<Expression> guard,
      boolean copied,
      Optional<Expression> build,
      List<Expression> instances,
      Optional<Team> team,
      List<Region> fallbacks) {
    return new Region(
        range, setup, guard, copied, inBlock, several, kernels, rewrite, transfers, stretches,
        callees, build, instances, team, residence, fallbacks);
  }

  /** Whether its kernels share data that outlives each of them. */
  public boolean holdsData() {
    return !transfers.isEmpty() && (!isOneKernel() || opensWithUpdate());
  }

  public boolean isOneKernel() {
    return kernels.stream().anyMatch(only -> only.range().equals(range));
  }

  /** Whether a directive that is a statement comes before its own. */
  public boolean opensWithUpdate() {
    return refills().findAny().isPresent();
  }

  /** The copies to the device that it starts with. */
  Stream<Update> refills() {
    return residence.updates().stream().filter(update -> update.offset() == range.start());
  }

  /** Whether it is several statements, and all its kernels are its callees'. */
  public boolean isRunOfCalls() {
    return several && kernels.isEmpty() && rewrite.nest().isEmpty();
  }

  /** Whether a caller may have tested its guard, and put its data on the device. */
  public boolean isGuest() {
    return guard.stream()
        .anyMatch(test -> Conditionals.wordsOf(test.print()).contains(Resident.FLAG.print()));
  }

  public boolean usesDevice() {
    return !residence.guests().isEmpty()
        || rewrite.nest().filter(nest -> !nest.kernels().isEmpty()).isPresent()
        || kernels.stream().anyMatch(kernel -> kernel.level() == Kernel.Level.DEVICE);
  }
}
