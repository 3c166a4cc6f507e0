package heddle.plan;

import heddle.edit.Insertion;
import heddle.edit.LoopParts;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives a counted loop that no directive accepts, such as a {@code while} or a pointer walk, a
 * canonical header with a new counter. Its own counters become {@code linear}, and its test and
 * increment move into the body.
 *
 * @param declared what the initializer declares beside counters, perhaps for the test alone
 */
record Normalization(LoopParts parts, Range body, List<Variable> declared) {
  private static final String COUNTER = "heddle_turn";

  static Optional<Normalization> of(Study study, Site site, Proof proof) {
    SourceLoop source = site.source();
    Body code = study.subject().body();
    Optional<Range> body = source.body();
    if (body.isEmpty()
        || !proof.remedies().scratches().stream().allMatch(Remedies.Scratch::fitsStack)) {
      return Optional.empty();
    }
    // What the header declares is shared by the threads, so it may only be counted or read.
    boolean plainHeader =
        code.instructions().stream()
            .filter(alloca -> alloca.opcode() == Opcode.ALLOCA)
            .allMatch(
                alloca ->
                    code.slot(alloca.id())
                        .variable()
                        .filter(
                            local ->
                                source.range().contains(local.offset())
                                    && !body.get().contains(local.offset()))
                        .map(
                            local ->
                                isCountedOrFixed(local, alloca, code, site, proof)
                                    && isInInitializer(study, site, local))
                        .orElse(true));
    List<Variable> declared =
        study.subject().function().locals().stream()
            .filter(
                local ->
                    source.range().contains(local.offset()) && !body.get().contains(local.offset()))
            .filter(local -> !proof.sharing().counters().containsKey(local))
            .toList();
    // The test runs once more than the body, and that last time by itself.
    int test = code.flow().testOf(site.blocks());
    boolean plainTest =
        study.nest().accesses().stream()
            .noneMatch(access -> access.write() && !body.get().contains(access.offset()));
    return LoopParts.of(study.subject().unit().source(), source.range(), body.get())
        .filter(parts -> plainHeader && plainTest && !parts.test().isEmpty())
        .filter(parts -> parts.initializer().isEmpty() || !proof.sharing().testsAStart())
        .filter(
            parts ->
                !body.get().contains(code.block(test).terminator().offset())
                    || isClosingBrace(code, test, body.get(), parts))
        .map(parts -> new Normalization(parts, body.get(), declared));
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

  /** Adds the changes to a copy of the loop. */
  void apply(
      Range loop,
      Expression turns,
      boolean testHasEffects,
      Map<Range, String> replacements,
      List<Statement> before,
      List<Statement> after) {
    before.add(new Statement.Declaration("const long long", "heddle_turns", turns));
    before.add(new Statement.Declaration("long long", COUNTER, Expression.of(0)));
    if (!parts.initializer().isEmpty()) {
      before.add(new Statement.Simple(Expression.of(parts.initializer())));
    }
    declared.forEach(
        local -> before.add(new Statement.Simple(Expression.of("(void)" + local.name()))));
    Statement test = new Statement.Simple(Expression.of("(void)(" + parts.test() + ")"));
    String tested = testHasEffects ? " " + test.lines("").get(0) : "";
    String increment = parts.increment().isEmpty() ? "" : " " + parts.increment() + ";";
    String first = parts.testsFirst() ? tested : "";
    String last = parts.testsFirst() ? increment : tested;
    Expression more = new Binary(Expression.of(COUNTER), "<", Expression.of("heddle_turns"));
    String header = ((Statement.Control) Statement.counting(COUNTER, more, List.of())).head();
    // A `continue` in the body must still get to what follows it.
    String open =
        first.isEmpty() && last.isEmpty() ? " " : " {" + first + (last.isEmpty() ? " " : " do { ");
    String close = last.isEmpty() ? (first.isEmpty() ? "" : " }") : " } while (0);" + last + " }";
    replacements.put(new Range(loop.start(), body.start()), Insertion.encode(header + open));
    replacements.put(new Range(body.end(), loop.end()), Insertion.encode(close));
    if (testHasEffects && parts.testsFirst()) {
      after.add(0, test);
    }
  }
}
