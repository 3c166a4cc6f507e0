package heddle.emit.codelet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.hash.Hashing;
import heddle.codelets.Codelet;
import heddle.codelets.Codelet.Argument;
import heddle.edit.Erasure;
import heddle.syntax.Closure;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Parameter;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The source of one variant's plug-ins: the codelet's function as this build has it, with its
 * macros expanded and with copies of all that it needs. Its arrays are {@code restrict}, as the run
 * time has tested that.
 */
public final class Plugin {
  /** Follows the brace that opens the function. */
  static final String BODY = "/* The codelet. */";

  /** Starts a line of each file that may be replaced. */
  public static final String NOTICE =
      "/* Heddle generated this plug-in. Translating again replaces it. */";

  private static final ImmutableSet<String> PLACES =
      ImmutableSet.of("__LINE__", "__COUNTER__", "__FILE__", "__builtin_LINE");

  private final String stem;
  private final Codelet codelet;
  private final int variant;
  private final CodeletText text;
  private final SourceText source;
  private final List<String> flags;

  /** {@code flags} are those of the user's build that change what code means. */
  public Plugin(
      String stem,
      Codelet codelet,
      int variant,
      CodeletText text,
      SourceText source,
      List<String> flags) {
    this.stem = stem;
    this.codelet = codelet;
    this.variant = variant;
    this.text = text;
    this.source = source;
    this.flags = flags;
  }

  public Codelet codelet() {
    return codelet;
  }

  public Codelet.Variant variant() {
    return codelet.variants().get(variant);
  }

  /** The start of its files' names. */
  public String name() {
    return stem + "." + codelet.name() + (variant == 0 ? "" : "." + (variant + 1));
  }

  /** Tells a plug-in of an earlier translation from one of this. */
  String origin() {
    return codelet.function().definition().isEmpty()
        ? ""
        : Hashing.sha256()
            .hashString(flags + function(true), ISO_8859_1)
            .toString()
            .substring(0, 16);
  }

  public boolean canSpecialize() {
    return !variant().fixed().isEmpty();
  }

  /**
   * The text to annotate. If it is specialized, it compiles only if the function neither changes
   * nor hides a fixed parameter.
   */
  public String function(boolean specialized) {
    StringBuilder out = new StringBuilder();
    text.headers().forEach(header -> out.append("#include <").append(header).append(">\n"));
    for (Closure.Piece piece : codelet.function().extract().pieces()) {
      // The others are overloads that only C++ needs.
      if (piece.order() >= 0) {
        piece
            .macros()
            .forEach(macro -> out.append("#define ").append(macro.definition()).append('\n'));
        out.append(inC(piece.text()).replace("\r\n", "\n")).append('\n');
        piece.macros().forEach(macro -> out.append("#undef ").append(macro.name()).append('\n'));
      }
    }
    codelet.function().parameters().stream()
        .filter(each -> each.number().isEmpty())
        .map(
            each ->
                "extern char heddle_layout[sizeof(%s) == %d ? 1 : -1];\n"
                    .formatted(each.element(), each.elementBytes()))
        .distinct()
        .forEach(out::append);
    Map<String, String> values =
        codelet.function().parameters().stream()
            .filter(each -> specialized && variant().fixed().containsKey(each.name()))
            .collect(
                toMap(
                    Parameter::name,
                    each ->
                        "((" + each.element() + ")" + variant().fixed().get(each.name()) + ")"));
    List<Word> body = new ArrayList<>(text.in(codelet.function().fullest().body().orElseThrow()));
    for (int at = 1; at < body.size(); at++) {
      String value = values.get(body.get(at).text());
      if (value != null && !body.get(at - 1).is(".") && !body.get(at - 1).is("->")) {
        body.set(at, new Word(value, body.get(at).range(), body.get(at).spaced(), true));
      }
    }
    String parameters =
        codelet.arguments().stream()
            .map(
                each ->
                    (values.containsKey(each.parameter().name()) ? "__attribute__((unused)) " : "")
                        + declarationOf(each))
            .collect(joining(",\n    "));
    // The program may export its own function of this name.
    return out.append("\n__attribute__((visibility(\"hidden\")))\nvoid ")
        .append(codelet.function().name())
        .append(parameters.isEmpty() ? "(void)" : "(" + parameters + ")")
        .append(" { " + BODY)
        .append(spell(body).substring(1))
        .append('\n')
        .toString();
  }

  /** The test of a struct's layout is written for C++. */
  private static String inC(String piece) {
    return piece.startsWith("static_assert(")
        ? "_Static" + piece.substring("static".length()).replace(" alignof(", " __alignof__(")
        : piece;
  }

  private String declarationOf(Argument argument) {
    Parameter parameter = argument.parameter();
    List<Word> words = new ArrayList<>(text.in(parameter.range()));
    words.removeIf(word -> word.text().matches("register|_*restrict_*"));
    int name =
        IntStream.range(0, words.size())
            .filter(at -> words.get(at).is(parameter.name()))
            .findFirst()
            .orElseThrow();
    Word restrict = new Word("__restrict", words.get(name).range(), false, true);
    if (name + 1 < words.size() && words.get(name + 1).is("[")) {
      words.add(name + 2, restrict);
    } else if (parameter.isArray()) {
      words.add(name, restrict);
    }
    if (argument.conversion().isEmpty()) {
      return spell(words);
    }
    int declarator =
        IntStream.rangeClosed(0, name)
            .filter(at -> at == name || "*(".contains(words.get(at).text()))
            .findFirst()
            .orElseThrow();
    return (parameter.readOnly() ? "const " : "")
        + Interface.elementOf(argument)
        + " "
        + spell(words.subList(declarator, words.size()));
  }

  /** With the user's line breaks and indents. */
  private String spell(List<Word> words) {
    StringBuilder out = new StringBuilder();
    for (int at = 0; at < words.size(); at++) {
      Word word = words.get(at);
      Word last = words.get(Math.max(0, at - 1));
      int line = source.line(word.range().start());
      if (line > source.line(last.range().start())) {
        Range own = source.lineRange(line);
        out.append('\n').append(source.text(own).replaceFirst("(?s)[^ \t].*", ""));
      } else if (at > 0
          && (word.spaced() || ((word.expanded() || last.expanded()) && mayFuse(last, word)))) {
        out.append(' ');
      }
      out.append(word.text());
    }
    return out.toString();
  }

  private static boolean mayFuse(Word left, Word right) {
    return !"()[]{},;".contains(left.text()) && !"()[]{},;".contains(right.text());
  }

  private String head() {
    return "/* Flags:%s */\n%s\n"
        .formatted(flags.stream().map(flag -> " " + flag).collect(joining()), NOTICE);
  }

  private String entry(String memory) {
    return """

        const heddle_plugin heddle_entry = {
            HEDDLE_PLUGIN_VERSION, %s,
            %s, %s, heddle_plugin_run};
        """
        .formatted(
            Interface.quoted(Interface.signatureOf(codelet)), Interface.quoted(origin()), memory);
  }

  private static String withoutMarkers(String annotated) {
    return new String(Erasure.finished(annotated.getBytes(ISO_8859_1), true), ISO_8859_1);
  }

  /** The whole plug-in, from the function with OpenMP directives. */
  public String forThreads(String annotated) {
    return head()
        + "#include \"heddle_plugin.h\"\n"
        + withoutMarkers(annotated)
        + ("\n" + Interface.hostRunOf(codelet, "heddle_plugin_run"))
        + entry("0, 0, 0, 0, 0");
  }

  /** The half in C, from the function with launches of kernels. */
  public String forCuda(String annotated) {
    List<Argument> arguments = codelet.arguments();
    long written =
        IntStream.range(0, arguments.size())
            .filter(at -> arguments.get(at).usage().written())
            .mapToLong(at -> 1L << at)
            .sum();
    String run =
        """

        %s {
          void *heddle_arrays[%d];
          if (heddle_cuda_enter(heddle_number, heddle_count, heddle_all, heddle_arrays)) return HEDDLE_DECLINED;
          %s
          return heddle_cuda_leave(0x%xULL);
        }
        """
            .formatted(
                Interface.headOf("heddle_plugin_run"),
                arguments.size() + 1,
                Interface.callOf(codelet, at -> "heddle_arrays[" + at + "]"),
                written);
    return head()
        + "#include \"heddle_cuda.h\"\n#define heddle_begin heddle_cuda_begin\n"
        + withoutMarkers(HostUses.marked(annotated, codelet.function().parameters()))
        + run
        + entry("HEDDLE_CUDA_MEMORY");
  }

  /** The other half. */
  public static String withLoans(String kernels) {
    return NOTICE + "\n" + withoutMarkers(kernels) + "\n#include \"heddle_cuda.cuh\"\n";
  }

  /** Why there is nothing to generate it from. */
  public Optional<String> obstacle() {
    Closure.Extract extract = codelet.function().extract();
    List<Word> words = codelet.function().code().flatMap(range -> text.in(range).stream()).toList();
    // Tokens are decoded, and their bytes in a file that isn't UTF-8 are lost.
    boolean recoded =
        Stream.concat(
                words.stream().filter(word -> !word.isName()).map(Word::text),
                extract.pieces().stream()
                    .flatMap(piece -> piece.macros().stream())
                    .map(Closure.Macro::definition))
            .anyMatch(each -> !CharMatcher.ascii().matchesAllOf(each));
    return extract
        .obstacle()
        .or(
            () ->
                words.stream()
                    .map(Word::text)
                    .filter(PLACES::contains)
                    .findFirst()
                    .map(word -> "`" + word + "`"))
        .or(() -> recoded ? Optional.of("a literal that isn't ASCII") : Optional.empty())
        .map(what -> "it needs " + what);
  }
}
