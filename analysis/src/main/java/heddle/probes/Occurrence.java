package heddle.probes;

import com.google.common.base.Suppliers;
import heddle.ir.Detail;
import heddle.ir.Global;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.NaturalLoop;
import heddle.loops.Site;
import heddle.scalars.Reduction;
import heddle.scalars.Reductions;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A scope in the IR of one routine. That of a template has one in each instance. */
public final class Occurrence {
  private final ProbedUnit unit;
  private final Scope scope;
  private final Body body;
  private final Range code;
  private final List<Instruction> probes;
  private final List<Site> sites;
  private final Supplier<List<Instruction>> instructions;
  private final Supplier<List<Home>> named = Suppliers.memoize(this::findNamed);
  private final Supplier<Copies> copies = Suppliers.memoize(() -> new Copies(this));

  Occurrence(ProbedUnit unit, Scope scope, Body body, List<Instruction> probes, List<Site> all) {
    this.unit = unit;
    this.scope = scope;
    this.body = body;
    this.code = unit.text().codeOf(scope);
    this.probes = probes;
    this.sites = all.stream().filter(site -> code.contains(site.source().range())).toList();
    this.instructions =
        Suppliers.memoize(() -> body.instructions().stream().filter(this::holds).toList());
  }

  public ProbedUnit unit() {
    return unit;
  }

  public Scope scope() {
    return scope;
  }

  public Body body() {
    return body;
  }

  /** Its statement, in the probed text. */
  public Range code() {
    return code;
  }

  /** Its first probe of a kind. A statement that never ends has none that leaves it. */
  public Optional<Instruction> probe(Probe.Kind kind) {
    return probes.stream().filter(call -> Probe.of(call).orElseThrow().kind() == kind).findFirst();
  }

  public boolean holds(Instruction instruction) {
    return code.contains(instruction.offset());
  }

  public List<Instruction> instructions() {
    return instructions.get();
  }

  public boolean declares(Variable variable) {
    return variable.storage() == Variable.Storage.AUTOMATIC && code.contains(variable.offset());
  }

  /** The loops in its statement, at any depth. */
  public List<Site> sites() {
    return sites;
  }

  /** The loops whose iterations it spreads, the outermost first. Fewer if they aren't canonical. */
  public List<Site> loops() {
    List<Site> loops = new ArrayList<>();
    Optional<Site> next = sites.stream().filter(site -> site.offset() == code.start()).findFirst();
    while (scope.spreads()
        && loops.size() < scope.construct().depth()
        && next.filter(this::isCanonical).isPresent()) {
      Site outer = next.orElseThrow();
      loops.add(outer);
      next =
          sites.stream()
              .filter(site -> outer.source().children().equals(List.of(site.source())))
              .filter(site -> outer.source().header().isPresent())
              .findFirst();
    }
    return loops;
  }

  private boolean isCanonical(Site site) {
    NaturalLoop blocks = site.blocks();
    return blocks.latches().size() == 1
        && body.flow().testOf(blocks) >= 0
        && (site.source().header().isPresent() || site.source().walk().isPresent())
        && countersOf(site).size() == 1;
  }

  /** The addresses of the counters of its loops. */
  public List<Operand> counters() {
    return loops().stream().flatMap(site -> countersOf(site).stream()).toList();
  }

  private List<Operand> countersOf(Site site) {
    return body.block(site.blocks().latches().get(0)).instructions().stream()
        .filter(each -> each.opcode() == Opcode.STORE)
        .map(store -> store.operand(1))
        .filter(address -> homeAt(address).isPresent())
        .distinct()
        .toList();
  }

  /** This occurrence and those inside it, in order. */
  public Stream<Occurrence> andInner() {
    return unit.in(body.routine().name()).stream().filter(each -> each.scope.isWithin(scope));
  }

  /** The variables from outside that its statement names. */
  public List<Home> named() {
    return named.get();
  }

  private List<Home> findNamed() {
    return instructions().stream()
        .flatMap(each -> each.operands().stream())
        .map(Home::withoutSteps)
        .distinct()
        .flatMap(address -> homeAt(address).stream())
        .filter(home -> !declares(home.variable()))
        .toList();
  }

  private Optional<Home> homeAt(Operand address) {
    Optional<Variable> variable =
        address instanceof Operand.GlobalAddress global
            ? Optional.ofNullable(unit.unit().globals().get(global.name()))
                .flatMap(Global::variable)
            : body.definition(address, Opcode.ALLOCA)
                .flatMap(slot -> ((Detail.Slot) slot.detail()).variable());
    return variable.map(found -> new Home(found, address));
  }

  /** The home of a variable that a clause names, unless the IR has none. */
  public Optional<Home> homeOf(Variable variable) {
    return Stream.concat(
            named().stream(),
            Stream.<Operand>concat(
                    body.instructions().stream()
                        .filter(each -> each.opcode() == Opcode.ALLOCA)
                        .map(slot -> new Operand.Result(slot.id())),
                    unit.unit().globals().keySet().stream()
                        .map(name -> new Operand.GlobalAddress(name, List.of())))
                .flatMap(address -> homeAt(address).stream()))
        .filter(home -> unit.text().isSame(home.variable(), variable))
        .findFirst();
  }

  public List<Copy> copies() {
    return copies.get().all();
  }

  public Optional<Copy> copyOf(Variable variable) {
    return copies().stream().filter(copy -> copy.home().variable().equals(variable)).findFirst();
  }

  /** Why Heddle doesn't know what it does, as a clause. */
  public Optional<String> obstacle() {
    return scope
        .construct()
        .unsupported()
        .map(name -> "Heddle doesn't model `" + name + "`")
        .or(() -> copies.get().obstacle());
  }

  public boolean assigns(Home home) {
    return instructions().stream().anyMatch(home::isSetBy);
  }

  /** Whether its statement may use the value that a variable has on entry. */
  public boolean readsBeforeSetting(Home home) {
    return readsFrom(probe(Probe.Kind.ENTER).orElseThrow(), home);
  }

  /** Whether an iteration of its loop may use the value that a variable has at its start. */
  public boolean carries(Home home) {
    List<Site> loops = loops();
    return !loops.isEmpty()
        && readsFrom(
            body.block(loops.get(loops.size() - 1).blocks().latches().get(0)).terminator(), home);
  }

  private boolean readsFrom(Instruction start, Home home) {
    return Paths.leadsTo(
        body,
        start,
        each -> holds(each) && reads(each, home),
        each -> home.isSetBy(each) || isEnd(each));
  }

  private boolean isEnd(Instruction instruction) {
    return instruction.id() == probes.get(probes.size() - 1).id();
  }

  /** {@code (void)x} loads a value that nothing uses. */
  private boolean reads(Instruction instruction, Home home) {
    return home.isUsedBy(instruction)
        && !home.isSetBy(instruction)
        && !(instruction.opcode() == Opcode.LOAD && body.users(instruction).isEmpty());
  }

  /** Whether every iteration of its loop assigns a variable. */
  public boolean alwaysSets(Home home) {
    List<Site> loops = loops();
    NaturalLoop inner = loops.get(loops.size() - 1).blocks();
    Instruction end = body.block(inner.latches().get(0)).terminator();
    return !Paths.leadsTo(
        body,
        body.block(body.flow().testOf(inner)).terminator(),
        each -> each.id() == end.id(),
        each -> home.isSetBy(each) || !inner.contains(body.blockOf(each)));
  }

  /** Whether its function may read the value that a variable has at its end. */
  public boolean isReadAfter(Home home) {
    List<Occurrence> hiding =
        unit.in(body.routine().name()).stream()
            .filter(other -> !scope.isWithin(other.scope) || other.scope.equals(scope))
            .filter(other -> other.copyOf(home.variable()).isPresent())
            .toList();
    return probe(Probe.Kind.LEAVE).stream()
        .anyMatch(
            end ->
                Paths.leadsTo(
                    body,
                    end,
                    each ->
                        reads(each, home)
                            && hiding.stream()
                                .filter(other -> other.holds(each))
                                .allMatch(other -> other.copyOf(home).readsOriginal()),
                    each ->
                        home.isSetBy(each)
                            && hiding.stream()
                                .filter(other -> other.holds(each))
                                .allMatch(other -> other.copyOf(home).out())));
  }

  private Copy copyOf(Home home) {
    return copyOf(home.variable()).orElseThrow();
  }

  /** The operator with which a loop only folds values into a scalar. */
  public Optional<String> foldsInto(Home home, Site loop) {
    return Reductions.operatorOf(body, loop.blocks(), home::isTouchedBy, home.variable().type())
        .filter(
            any ->
                body.instructions(loop.blocks()).filter(home::isUsedBy).allMatch(home::isTouchedBy))
        .map(Reduction.Operator::spelling);
  }
}
