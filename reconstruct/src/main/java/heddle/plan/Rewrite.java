package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How the copy of a loop differs from the original, beside its directives.
 *
 * @param replacements new text for some ranges of the loop
 * @param before statements before the loop, declarations first
 * @param preludes declarations to put, with new braces, at the start of the statement in a range
 * @param postludes statements to put at the end of those braces
 * @param undo what takes back the guard's allocations, if the loop is left to the original after
 *     all
 * @param nest present if that takes the place of the whole text
 */
public record Rewrite(
    ImmutableMap<Range, String> replacements,
    List<Statement> before,
    List<Statement> after,
    ImmutableMap<Range, List<Statement>> preludes,
    ImmutableMap<Range, List<Statement>> postludes,
    List<Statement> undo,
    Optional<NewNest> nest) {
  public static final Rewrite NONE = new Draft().build();

  static Rewrite to(NewNest nest, List<Statement> before, List<Statement> releases) {
    return new Rewrite(
        NONE.replacements,
        before,
        releases,
        NONE.preludes,
        NONE.postludes,
        releases,
        Optional.of(nest));
  }

  /** A rewrite that is still being put together. */
  static final class Draft {
    private final Map<Range, String> replacements = new LinkedHashMap<>();
    private final List<Statement> declarations = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private final List<Statement> before = new ArrayList<>();
    private final List<Statement> after = new ArrayList<>();
    private final List<Statement> undo = new ArrayList<>();
    private final Map<Range, List<Statement>> preludes = new LinkedHashMap<>();
    private final Map<Range, List<Statement>> postludes = new LinkedHashMap<>();

    void replace(Range range, String text) {
      replacements.put(range, SourceText.encode(text));
    }

    /** Declares a variable before the loop, under the name that it has or one like it. */
    Expression declare(Statement.Declaration variable) {
      String name = variable.name();
      for (int number = 2; !names.add(name); number++) {
        name = variable.name() + number;
      }
      declarations.add(new Statement.Declaration(variable.type(), name, variable.value()));
      return Expression.of(name);
    }

    /** Declares a constant that holds a count. */
    Expression constant(String name, Expression value) {
      return declare(new Statement.Declaration("const long long", name, value));
    }

    void before(Statement statement) {
      before.add(statement);
    }

    /** Adds a statement after the loop, and before those that were added earlier. */
    void after(Statement statement) {
      after.add(0, statement);
    }

    /** Adds a statement after all others. */
    void last(Statement statement) {
      after.add(statement);
    }

    /** The same for one that frees what the guard allocated. */
    void release(Statement statement) {
      last(statement);
      ifAbandoned(statement);
    }

    void ifAbandoned(Statement statement) {
      undo.add(statement);
    }

    void prelude(Range body, Statement declaration) {
      preludes.computeIfAbsent(body, unused -> new ArrayList<>()).add(declaration);
    }

    void postlude(Range body, Statement statement) {
      postludes.computeIfAbsent(body, unused -> new ArrayList<>()).add(statement);
    }

    Rewrite build() {
      return new Rewrite(
          ImmutableMap.copyOf(replacements),
          Stream.concat(declarations.stream(), before.stream()).toList(),
          List.copyOf(after),
          ImmutableMap.copyOf(preludes),
          ImmutableMap.copyOf(postludes),
          List.copyOf(undo),
          Optional.empty());
    }
  }
}
