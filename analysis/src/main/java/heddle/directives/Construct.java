package heddle.directives;

import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A directive, the code that it governs, and the directives in that code.
 *
 * @param name as in a message, such as {@code omp parallel for}
 * @param kinds what it combines, the outermost first
 * @param directive its logical line, or the {@code _Pragma} or the macro use that gives it
 * @param statement absent if it stands alone. For a {@code routine} the definition that follows,
 *     and for a {@code declare target} the text up to its end
 * @param loop the statement, if that is a loop
 * @param children those in its statement, and the next directive on the same statement
 */
public record Construct(
    Notation notation,
    String name,
    List<Kind> kinds,
    List<Clause> clauses,
    Range directive,
    Optional<Range> statement,
    Optional<SourceLoop> loop,
    List<Construct> children) {
  /** What a directive does, however it is spelled. */
  public enum Kind {
    /** One thread of a device runs the statement: {@code omp target} or {@code acc serial}. */
    TARGET(Subject.STATEMENT),
    TEAMS(Subject.STATEMENT),
    DISTRIBUTE(Subject.LOOP),
    /** {@code omp parallel}. */
    THREADS(Subject.STATEMENT),
    /** {@code omp for}. */
    FOR(Subject.LOOP),
    SIMD(Subject.LOOP),
    SECTIONS(Subject.STATEMENT),
    SECTION(Subject.STATEMENT),
    SINGLE(Subject.STATEMENT),
    /** Also {@code masked}. */
    MASTER(Subject.STATEMENT),
    CRITICAL(Subject.STATEMENT),
    ATOMIC(Subject.STATEMENT),
    ORDERED(Subject.STATEMENT),
    BARRIER(Subject.NONE),
    FLUSH(Subject.NONE),
    THREADPRIVATE(Subject.NONE),
    /** {@code acc parallel}: each gang of a device runs the statement. */
    GANGS(Subject.STATEMENT),
    /** The compiler finds the kernels: {@code kernels}, {@code region} or {@code compute}. */
    KERNELS(Subject.STATEMENT),
    /**
     * {@code acc loop}, {@code acc for}, {@code omp loop}, or any loop of {@code api}. Its clauses
     * give its levels.
     */
    LOOP(Subject.LOOP),
    DATA(Subject.STATEMENT),
    ENTER_DATA(Subject.NONE),
    EXIT_DATA(Subject.NONE),
    UPDATE(Subject.NONE),
    /** {@code acc declare} or {@code omp declare target}. */
    DECLARE(Subject.NONE),
    END_DECLARE(Subject.NONE),
    ROUTINE(Subject.NONE),
    CACHE(Subject.NONE),
    WAIT(Subject.NONE),
    INIT(Subject.NONE),
    /** Its dialect has it, but Heddle doesn't know what it does. It has no clauses. */
    UNSUPPORTED(Subject.NONE);

    private final Subject subject;

    Kind(Subject subject) {
      this.subject = subject;
    }

    Subject subject() {
      return subject;
    }
  }

  /** What must follow a directive. */
  enum Subject {
    NONE,
    STATEMENT,
    LOOP
  }

  public boolean is(Kind kind) {
    return kinds.contains(kind);
  }

  /** Whether it says how the iterations of its loop run. */
  public boolean isLoop() {
    return kinds.stream().anyMatch(kind -> kind.subject() == Subject.LOOP);
  }

  public boolean has(Clause.Key key) {
    return clause(key).isPresent();
  }

  public Optional<Clause> clause(Clause.Key key) {
    return clauses.stream().filter(clause -> clause.key() == key).findFirst();
  }

  /** The first argument of a clause. */
  public Optional<Term> argument(Clause.Key key) {
    return clause(key).flatMap(clause -> clause.arguments().stream().findFirst());
  }

  /** The items of all the clauses with one meaning. */
  public List<Item> items(Clause.Key key) {
    return clauses.stream()
        .filter(clause -> clause.key() == key)
        .flatMap(clause -> clause.items().stream())
        .toList();
  }

  /** How many nested loops it governs, by {@code collapse} or {@code tile}. */
  public int depth() {
    return Math.max(
        argument(Clause.Key.COLLAPSE).flatMap(Term::constant).map(Number::intValue).orElse(1),
        clause(Clause.Key.TILE).map(tile -> tile.arguments().size()).orElse(1));
  }

  /** The name of the directive or the first clause that Heddle doesn't know the meaning of. */
  public Optional<String> unsupported() {
    return is(Kind.UNSUPPORTED)
        ? Optional.of(name)
        : clause(Clause.Key.UNSUPPORTED).map(Clause::name);
  }

  /** From the directive to the end of its statement. */
  public Range extent() {
    return new Range(
        directive.start(), Math.max(directive.end(), statement.map(Range::end).orElse(0)));
  }

  /** This construct and all those inside it, in order. */
  public Stream<Construct> andDescendants() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Construct::andDescendants));
  }
}
