package heddle.generator;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import heddle.generator.Vocabulary.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A batch of functions as C: plain for Heddle, traced, and the callers that both are run by. */
final class Listing {
  static final String HEADER =
      """
      #define N 16
      #define MIN(x, y) ((x) < (y) ? (x) : (y))
      #define MAX(x, y) ((x) > (y) ? (x) : (y))
      """;

  /** The line that ends whatever Heddle inserts at the top. */
  static final String START = "extern int first_function;\n";

  private static final Pattern DECLARED =
      Pattern.compile("(?:int|long|short|char|unsigned|T) \\*?(\\w+)(?:\\[8])? =");

  /**
   * A loop in the plain text.
   *
   * @param number its place among the loops of its function, from 1
   * @param scope the names that are declared just before it
   * @param counters the names that its head declares
   */
  record Site(
      int function,
      int line,
      int number,
      int innerLoops,
      Set<String> scope,
      Set<String> counters) {}

  /** C statements for the start of a traced loop, and for the start of each iteration. */
  record Probe(String entry, String iteration) {}

  /** A line of marked C. One that opens or closes a loop has its site. */
  private record Line(String text, List<Site> opens, boolean closes) {}

  private final List<Specimen> specimens;
  private final List<Line> lines = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();
  private final StringBuilder callers = new StringBuilder("#include \"call.h\"\n");

  Listing(List<Specimen> specimens) {
    this.specimens = specimens;
    (HEADER + START).lines().forEach(text -> lines.add(new Line(text, List.of(), false)));
    for (int function = 0; function < specimens.size(); function++) {
      define(function);
    }
    callers.append(
        IntStream.range(0, specimens.size())
            .mapToObj(function -> "call" + function)
            .collect(joining(", ", "void (*const functions[])(struct call *) = {", "};\n")));
  }

  List<Site> sites() {
    return sites;
  }

  String plain() {
    return lines.stream().map(line -> Markup.plain(line.text) + "\n").collect(joining());
  }

  /** The functions with their accesses traced; the header isn't part of it. */
  String traced(Function<Site, Probe> probes) {
    StringBuilder text = new StringBuilder();
    for (Line line : Iterables.skip(lines, (int) HEADER.lines().count())) {
      String code = Markup.traced(line.text);
      for (Probe probe : line.opens.stream().map(probes).toList()) {
        code = probe.entry + code + probe.iteration;
      }
      text.append(code).append(line.closes ? " trace_leave();\n" : "\n");
    }
    return text.toString();
  }

  /** To follow any version of the functions. Heddle never sees these. */
  String callers() {
    return callers.toString();
  }

  private void define(int function) {
    Specimen specimen = specimens.get(function);
    Set<String> used = Markup.names("result " + Markup.plain(textOf(specimen.body())));
    List<Word> globals = Vocabulary.among(Vocabulary.FILE_SCOPE, used);
    List<Word> parameters = Vocabulary.among(Vocabulary.PARAMETERS, used);
    List<Word> locals = Vocabulary.among(Vocabulary.LOCALS, used);
    Set<String> scope = new HashSet<>(Set.of("N"));
    Iterables.concat(globals, parameters, locals)
        .forEach(word -> scope.add(specimen.types().spell(word.name(), function)));
    add(function, "");
    globals.forEach(word -> add(function, word.declaration()));
    add(
        function,
        "unsigned long f$("
            + (parameters.isEmpty() ? "void" : join(parameters, Word::declaration, ", "))
            + ") {");
    locals.forEach(word -> add(function, "  " + word.declaration()));
    specimen.body().forEach(statement -> print(function, statement, "  ", scope));
    add(function, "  return result;");
    add(function, "}");
    String caller =
        "static void call$(struct call *call) { %s %s call->hash = f$(%s); %s %s }\n"
            .formatted(
                join(globals, Word::before, ""),
                join(parameters, Word::before, ""),
                join(parameters, Word::argument, ", "),
                join(globals, Word::after, ""),
                join(parameters, Word::after, ""));
    callers.append(specimen.types().spell(caller, function));
  }

  private void print(int function, Statement statement, String indent, Set<String> scope) {
    Set<String> declared = new HashSet<>();
    statement
        .opening()
        .forEach(
            text ->
                DECLARED.matcher(text).results().forEach(match -> declared.add(match.group(1))));
    int first = lines.size();
    statement.opening().forEach(text -> add(function, indent + text));
    boolean loop = statement.kind() == Statement.Kind.LOOP;
    if (loop) {
      int number =
          sites.isEmpty() || Iterables.getLast(sites).function != function
              ? 1
              : Iterables.getLast(sites).number + 1;
      Site site = new Site(function, first + 1, number, statement.innerLoops(), scope, declared);
      sites.add(site);
      lines.set(first, new Line(lines.get(first).text, List.of(site), false));
    }
    Set<String> inner = new HashSet<>(scope);
    inner.addAll(declared);
    statement.body().forEach(each -> print(function, each, indent + "  ", inner));
    statement.closing().forEach(text -> add(function, indent + text));
    if (loop) {
      lines.set(lines.size() - 1, new Line(Iterables.getLast(lines).text, List.of(), true));
    }
  }

  private void add(int function, String text) {
    lines.add(new Line(specimens.get(function).types().spell(text, function), List.of(), false));
  }

  private static String textOf(List<Statement> statements) {
    return statements.stream()
        .map(
            each ->
                String.join(" ", each.opening())
                    + textOf(each.body())
                    + String.join(" ", each.closing()))
        .collect(joining(" ", " ", " "));
  }

  private static String join(List<Word> words, Function<Word, String> part, String separator) {
    return words.stream().map(part).collect(joining(separator));
  }
}
