package heddle.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import heddle.edit.Code;
import heddle.edit.Layout;
import heddle.edit.LoopParts;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Gives a counted loop that no directive accepts, such as a {@code while} or a pointer walk, a
 * canonical header with a new counter. What its old test and increment did moves into the body.
 *
 * @param declared what the initializer declares beside counters, perhaps for the test alone
 * @param element for a range-based loop, the declaration before its colon
 * @param testHasEffects whether its test assigns a variable
 */
record Normalization(
    LoopParts parts,
    Range body,
    List<Variable> declared,
    Optional<String> element,
    boolean testHasEffects) {
  /** How many iterations have run, and how many there are. */
  static final Expression TURN = Expression.of("heddle_turn");

  static final Expression TURNS = Expression.of("heddle_turns");

  static final String HEADER =
      "for (%1$s = 0; %1$s < %2$s; %1$s++)".formatted(TURN.print(), TURNS.print());

  static Optional<Normalization> of(Study study, Site site, Proof proof) {
    SourceLoop source = site.source();
    Body code = study.subject().body();
    Range body = source.body().orElse(null);
    if (body == null) {
      return Optional.empty();
    }
    Predicate<Variable> inHeader =
        local -> source.range().contains(local.offset()) && !body.contains(local.offset());
    // What the header declares is shared by the threads, so it may only be counted or read.
    boolean plainHeader =
        code.instructions().stream()
            .filter(alloca -> alloca.opcode() == Opcode.ALLOCA)
            .allMatch(
                alloca ->
                    code.slot(alloca.id()).variable().filter(inHeader).stream()
                        .allMatch(
                            local ->
                                isCountedOrFixed(local, alloca, code, site, proof)
                                    && isInInitializer(study, site, local)));
    List<Variable> declared =
        study.subject().function().locals().stream()
            .filter(inHeader)
            .filter(local -> !proof.sharing().counters().containsKey(local))
            .toList();
    // The test runs once more than the body, and that last time by itself.
    int test = code.flow().testOf(site.blocks());
    boolean plainTest =
        study.nest().accesses().stream()
            .noneMatch(access -> access.write() && !body.contains(access.offset()));
    boolean testHasEffects =
        code.instructions(site.blocks())
            .filter(store -> Changes.variableOf(store, code).isPresent())
            .filter(store -> store.opcode() == Opcode.STORE && !body.contains(store.offset()))
            .map(code::blockOf)
            .anyMatch(block -> block == test || !code.flow().dominates(test, block));
    return LoopParts.of(study.subject().unit().source(), source.range(), body)
        .filter(parts -> plainHeader && plainTest && !parts.test().isEmpty())
        .filter(parts -> parts.initializer().isEmpty() || !proof.sharing().testsAStart())
        .filter(
            parts ->
                !body.contains(code.block(test).terminator().offset())
                    || isClosingBrace(code, test, body, parts))
        .map(parts -> new Normalization(parts, body, declared, Optional.empty(), testHasEffects));
  }

  /** A range-based loop over a named array or vector. */
  static Optional<Normalization> overRange(Study study, SourceLoop loop) {
    if (loop.walk().isEmpty() || loop.body().isEmpty()) {
      return Optional.empty();
    }
    Range body = loop.body().get();
    String header =
        new Code(study.subject().unit().source(), new Range(loop.range().start(), body.start()))
            .text();
    String masked = header.replace("::", "__");
    int colon = masked.indexOf(':');
    if (colon < 0
        || !header.startsWith("for")
        || CharMatcher.anyOf(";?#\\\"'").matchesAnyOf(header)) {
      return Optional.empty();
    }
    String element =
        CharMatcher.whitespace()
            .trimAndCollapseFrom(header.substring(header.indexOf('(') + 1, colon), ' ');
    return Optional.of(
        new Normalization(
            new LoopParts("", "", "", true), body, List.of(), Optional.of(element), false));
  }

  /** Clang places the branch of a {@code do} loop at the end of its body. */
  private static boolean isClosingBrace(Body code, int test, Range body, LoopParts parts) {
    return !parts.testsFirst()
        && code.definition(code.block(test).terminator().operand(0))
            .filter(value -> value.offset() >= body.end())
            .isPresent();
  }

  private static boolean isInInitializer(Study study, Site site, Variable local) {
    String before = study.subject().unit().source().text(new Range(site.offset(), local.offset()));
    return before.startsWith("for") && !before.contains(";");
  }

  private static boolean isCountedOrFixed(
      Variable local, Instruction alloca, Body code, Site site, Proof proof) {
    return proof.sharing().counters().containsKey(local)
        || (code.users(alloca).stream().allMatch(user -> code.registerOf(user) >= 0)
            && !code.assignedIn(site.blocks()).contains(alloca.id()));
  }

  /** How often the body runs, if the first test passes. */
  Poly turns(Loop loop) {
    return loop.count().orElseThrow().trips().plus(parts.testsFirst() ? 0 : 1);
  }

  /** Declares the new counter, and runs the old initializer and the test that ends the loop. */
  void start(Expression turns, Rewrite.Draft copy) {
    copy.constant(TURNS.print(), turns);
    copy.declare(new Statement.Declaration("long long", TURN.print(), Expression.of(0)));
    if (!parts.initializer().isEmpty()) {
      copy.before(new Statement.Simple(Expression.of(parts.initializer())));
    }
    declared.forEach(local -> copy.before(Statement.use(local.name())));
    if (testHasEffects && parts.testsFirst()) {
      copy.after(test());
    }
  }

  private Statement test() {
    return Statement.use("(" + parts.test() + ")");
  }

  /**
   * Writes the new header.
   *
   * @param first what each iteration starts with, and {@code last} what it ends with
   * @param increments whether the old increment still has to run
   */
  void enclose(
      Study study,
      Range loop,
      List<Statement> first,
      boolean increments,
      List<Statement> last,
      Rewrite.Draft copy) {
    List<Statement> opening = new ArrayList<>(first);
    List<Statement> closing = new ArrayList<>();
    if (testHasEffects) {
      (parts.testsFirst() ? opening : closing).add(test());
    }
    if (increments && !parts.increment().isEmpty()) {
      closing.add(new Statement.Simple(Expression.of(parts.increment())));
    }
    closing.addAll(last);
    Layout layout = Layout.of(study.subject().unit().source());
    String outer = "\n" + layout.indentAt(loop.start());
    String step = layout.stepIn(loop);
    Function<List<Statement>, String> print =
        statements ->
            statements.stream()
                .flatMap(statement -> statement.lines(step).stream())
                .map(line -> outer + step + line)
                .collect(joining());
    boolean bare = opening.isEmpty() && closing.isEmpty();
    boolean braced = study.subject().unit().source().at(body.start()) == '{';
    List<String> locals = Lists.transform(new Changes(study, body).declared(), Variable::name);
    if (braced
        && closing.isEmpty()
        && opening.stream()
            .allMatch(
                each ->
                    each instanceof Statement.Declaration own && !locals.contains(own.name()))) {
      copy.replace(new Range(loop.start(), body.start() + 1), HEADER + " {" + print.apply(opening));
      copy.replace(new Range(body.end(), loop.end()), "");
      return;
    }
    // A `continue` in the body must still get to what follows it.
    String open = closing.isEmpty() ? "" : braced ? "do " : "do { ";
    String close = closing.isEmpty() ? "" : braced ? " while (0);" : " } while (0);";
    copy.replace(
        new Range(loop.start(), body.start()),
        HEADER + (bare ? " " : " {" + print.apply(opening) + outer + step + open));
    copy.replace(
        new Range(body.end(), loop.end()), bare ? "" : close + print.apply(closing) + outer + "}");
  }
}
