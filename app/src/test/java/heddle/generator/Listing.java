package heddle.generator;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import heddle.generator.Vocabulary.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** A batch of functions as C: plain for Heddle, traced, and the callers that both are run by. */
final class Listing {
  static final String HEADER =
      """
      #include <stdlib.h>
      #include <string.h>
      #define N 16
      #define MIN(x, y) ((x) < (y) ? (x) : (y))
      #define MAX(x, y) ((x) > (y) ? (x) : (y))
      void fill_object(void *object, int number, long bytes);
      unsigned long hash_object(const void *object, long bytes);
      """;

  /** The line that ends whatever Heddle inserts at the top. */
  static final String START = "extern int functions_follow;\n";

  /** Where the text of each function starts, with all that it uses. */
  private static final Pattern SECTION = Pattern.compile("(?m)^(?=extern int function\\d+;$)");

  private static final Pattern NUMBER = Pattern.compile("\\d+");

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
  private final List<String> callers = new ArrayList<>();

  Listing(List<Specimen> specimens) {
    this.specimens = specimens;
    (HEADER + START).lines().forEach(text -> lines.add(new Line(text, List.of(), false)));
    for (int function = 0; function < specimens.size(); function++) {
      define(function);
    }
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

  /** The text of each function in some version of the listing, by number; -1 has the top. */
  static SortedMap<Integer, String> sectionsOf(String text) {
    SortedMap<Integer, String> sections = new TreeMap<>();
    for (String section : Splitter.on(SECTION).split(text)) {
      sections.put(sections.isEmpty() ? -1 : numberIn(section), section);
    }
    return sections;
  }

  /** The number of the function to which a name belongs. */
  static int numberIn(String name) {
    return Integer.parseInt(NUMBER.matcher(name).results().findFirst().orElseThrow().group());
  }

  /** Some version of the listing, with only some of its functions. */
  static String only(String text, Set<Integer> functions) {
    return String.join(
        "", Maps.filterKeys(sectionsOf(text), key -> key < 0 || functions.contains(key)).values());
  }

  /** To follow any version of some functions. Heddle never sees these. */
  String callers(IntPredicate present) {
    StringBuilder text = new StringBuilder("#include \"call.h\"\n");
    StringJoiner table =
        new StringJoiner(", ", "void (*const functions[])(struct call *) = {", "};\n");
    for (int function = 0; function < callers.size(); function++) {
      text.append(present.test(function) ? callers.get(function) : "");
      table.add(present.test(function) ? "call" + function : "0");
    }
    return text.append(table).toString();
  }

  private void define(int function) {
    Specimen specimen = specimens.get(function);
    List<Wrapper> wrappers = specimen.wrappers();
    String body = "result " + textOf(specimen.body());
    Set<String> used = Vocabulary.namesIn(body);
    List<Word> globals =
        Vocabulary.among(
            Vocabulary.FILE_SCOPE,
            Vocabulary.namesIn(
                wrappers.stream().map(Wrapper::text).collect(joining(" ", body, ""))));
    List<Word> parameters = Vocabulary.among(Vocabulary.PARAMETERS, used);
    List<Word> locals = Vocabulary.among(Vocabulary.LOCALS, used);
    Set<String> scope = new HashSet<>(Set.of("N"));
    Iterables.concat(globals, parameters, locals)
        .forEach(word -> scope.add(specimen.types().spell(word.name(), function)));
    add(function, "extern int function$;");
    globals.forEach(word -> add(function, word.declaration()));
    add(
        function,
        "%sunsigned long f$(%s) {"
            .formatted(wrappers.isEmpty() ? "" : "static ", Vocabulary.declare(parameters)));
    locals.forEach(word -> add(function, "  " + word.declaration()));
    specimen.body().forEach(statement -> print(function, statement, "  ", scope));
    add(function, "  return result;");
    add(function, "}");
    List<Word> outer =
        Vocabulary.among(Vocabulary.PARAMETERS, Sets.union(used, Wrapper.PARAMETERS));
    List<String> entries = List.of("enter$", "reenter$").subList(0, wrappers.size());
    for (int i = 0; i < wrappers.size(); i++) {
      wrappers
          .get(i)
          .definition(entries.get(i), outer, parameters)
          .forEach(line -> add(function, line));
    }
    String caller =
        wrappers.isEmpty()
            ? caller("f$", globals, parameters)
            : caller(
                "(call->seed & 4 ? %s : %s)".formatted(Iterables.getLast(entries), entries.get(0)),
                globals,
                outer);
    callers.add(specimen.types().spell(caller, function));
  }

  private static String caller(String callee, List<Word> globals, List<Word> parameters) {
    return "static void call$(struct call *call) { %s %s call->hash = %s(%s); %s %s }\n"
        .formatted(
            join(globals, Word::before, ""),
            join(parameters, Word::before, ""),
            callee,
            join(parameters, Word::argument, ", "),
            join(globals, Word::after, ""),
            join(parameters, Word::after, ""));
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
