package heddle.generator;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;

/**
 * The names that a generated function may use. It declares only those that it mentions.
 *
 * <p>{@code T} stands for the type of its elements, {@code S} for that of its sizes, {@code R} for
 * {@code restrict} or nothing, and {@code $} for its number.
 */
final class Vocabulary {
  /**
   * @param before what the caller does first, in terms of a {@code struct call *call}
   * @param argument what the caller passes
   * @param after what the caller does last
   */
  record Word(String name, String declaration, String before, String argument, String after) {}

  static final ImmutableList<Word> PARAMETERS =
      ImmutableList.of(
          parameter("n", "S n", "call->n"),
          parameter("m", "S m", "call->m"),
          parameter("k", "int k", "call->k"),
          pointer("a", "T *R a", 0),
          pointer("b", "T *R b", 1),
          pointer("c", "T *c", 2),
          pointer("idx", "int *idx", 3),
          pointer("ps", "struct point$ *ps", 4),
          pointer("bytes", "unsigned char *bytes", 5),
          pointer("mat", "T (*mat)[N]", 2),
          new Word(
              "v",
              "struct view$ *v",
              "struct view$ v = {(void *)call->pointer[2], call->n, 1};",
              "&v",
              "MIX(call, v.sum);"),
          new Word(
              "rows",
              "T **rows",
              "T *rows[ROWS]; for (int r = 0; r < ROWS; r++) rows[r] = ROW(call, r);",
              "rows",
              ""));

  /** How many of the tracer's objects stand for globals. */
  static final int GLOBAL_OBJECTS = 2;

  /** In an order in which they can be declared. */
  static final ImmutableList<Word> FILE_SCOPE =
      ImmutableList.of(
          declared("ps", "struct point$ { T x, y; };"),
          declared("v", "struct view$ { T *data; int len; T sum; };"),
          global("grid$", "T grid$[N][N];"),
          object("line$", "static T line$[4 * N];", 0),
          object("pool$", "T pool$[4 * N];", 1),
          global("factor$", "static T factor$;"),
          global("total$", "T total$;"),
          declared("scaled$", "static T scaled$(T x) { return x * @r{factor$}; }"),
          declared("level$", "static T level$(void) { return @r{total$}; }"),
          declared("peek$", "static T peek$(long at) { return @r{line$[@x{4 * N|at}]}; }"),
          declared("twice$", "static T twice$(T x) { return x > 4 ? x : x + x; }"),
          declared("get$", "static T get$(const T *from, long at) { return @r{from[at]}; }"),
          declared("put$", "static void put$(T *to, long at, T x) { @w{to[at]} = x; }"),
          declared("add$", "static void add$(T *to, T x) { @u{*to} += x; }"),
          declared(
              "cell$", "static int cell$(int row, int width, int at) { return row * width + at; }"),
          declared(
              "sum$",
              "static T sum$(const T *from, int count) {"
                  + Markup.either("", " if (count <= 0) trace_empty_loop();")
                  + " T sum = 0; for (int e = 0; e < count; e++) sum += @r{from[e]}; return sum; }"));

  static final ImmutableList<Word> LOCALS =
      ImmutableList.of(
          declared("result", "unsigned long result = 0;"),
          declared("t", "T t = 2;"),
          declared("s", "T s = 1;"),
          declared("best", "T best = 3;"),
          declared("bits", "unsigned bits = 0x5a;"),
          declared("flag", "int flag = 0;"),
          declared("where", "long where = -1;"),
          declared("top", "int top = 0;"),
          declared("seen", "T seen = 5;"),
          declared("w", "int w = 0;"),
          declared("tmp", "T tmp[8] = {0};"));

  private Vocabulary() {}

  static List<Word> among(List<Word> words, Set<String> names) {
    return words.stream().filter(word -> names.contains(word.name())).toList();
  }

  /** The names in some marked C, and the globals that its callees use. */
  static Set<String> namesIn(String text) {
    String callees =
        among(FILE_SCOPE, Markup.names(Markup.plain(text))).stream()
            .map(Word::declaration)
            .collect(joining(" "));
    return Sets.union(
        Markup.names(Markup.plain(text)),
        Sets.filter(Markup.names(Markup.plain(callees)), name -> name.endsWith("$")));
  }

  /** A list of parameters. */
  static String declare(List<Word> parameters) {
    return parameters.isEmpty()
        ? "void"
        : parameters.stream().map(Word::declaration).collect(joining(", "));
  }

  /** Whether an array is the function's own, which the reported bounds needn't list. */
  static boolean isScratch(String name) {
    return name.equals("tmp") || name.equals("own");
  }

  private static Word parameter(String name, String declaration, String argument) {
    return new Word(name, declaration, "", argument, "");
  }

  private static Word pointer(String name, String declaration, int slot) {
    return parameter(name, declaration, "(void *)call->pointer[" + slot + "]");
  }

  private static Word global(String name, String declaration) {
    return new Word(name, declaration, "FILL(call, " + name + ");", "", "MIX(call, " + name + ");");
  }

  /** A global that pointers may reach. The tracer keeps it where it can see them stray. */
  private static Word object(String name, String declaration, int number) {
    return global(
        name,
        Markup.either(
            declaration, "#define %s (*(T (*)[4 * N])trace_object(%d))".formatted(name, number)));
  }

  private static Word declared(String name, String declaration) {
    return new Word(name, declaration, "", "", "");
  }
}
