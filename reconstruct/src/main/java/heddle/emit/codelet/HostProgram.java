package heddle.emit.codelet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import heddle.codelets.Codelet;
import heddle.codelets.Offloads;
import heddle.codelets.Offloads.Callsite;
import heddle.codelets.Offloads.Step;
import heddle.directives.Hmpp;
import heddle.directives.HmppParser;
import heddle.ir.Unit;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Declaration;
import heddle.syntax.Directive;
import heddle.syntax.Lexeme;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user's file with calls of the run time for its directives. Its code keeps its line numbers.
 */
public final class HostProgram {
  /** A region with {@code default(none)} may call the function, but not name the variable. */
  private static final String RECORD =
      """
      static heddle_codelet %1$s;
      static __attribute__((unused)) heddle_codelet *heddle_of_%2$s(void) { return &%1$s; }
      """;

  /** The directives of OpenMP and OpenACC that take no statement. */
  private static final ImmutableSet<String> ALONE =
      ImmutableSet.of(
          "barrier",
          "flush",
          "taskwait",
          "taskyield",
          "cancel",
          "cancellation",
          "scan",
          "depobj",
          "update",
          "wait",
          "enter",
          "exit",
          "threadprivate",
          "declare",
          "init",
          "shutdown",
          "set",
          "cache");

  private final Unit unit;
  private final CodeletText text;
  private final Offloads offloads;
  private final String source;
  private final List<Edit> edits = new ArrayList<>();

  private record Edit(Range range, String text) {}

  private HostProgram(Unit unit, CodeletText text, Offloads offloads) {
    this.unit = unit;
    this.text = text;
    this.offloads = offloads;
    this.source = new String(unit.source().bytes(), ISO_8859_1);
  }

  /** {@code name} is what diagnostics and {@code __FILE__} are to call the file. */
  public static String of(
      String name, Unit unit, CodeletText text, Offloads offloads, List<Plugin> plugins) {
    HostProgram program = new HostProgram(unit, text, offloads);
    for (Codelet codelet : offloads.codelets()) {
      program.wrap(
          codelet,
          plugins.stream().filter(each -> each.codelet().name().equals(codelet.name())).toList());
    }
    offloads.directives().forEach(program::carryOut);
    offloads.callsites().forEach(program::redirect);
    List<Directive> lines = unit.syntax().directives();
    List<Range> watched =
        Stream.concat(
                offloads.codelets().stream()
                    .map(Codelet::function)
                    .flatMap(each -> Stream.concat(each.code(), each.extract().sources().stream())),
                lines.stream().filter(HmppParser::isHmpp).map(Directive::range))
            .toList();
    String test = Branches.mark(lines, watched, program::insertLines);
    return program.head(name) + program.edited() + "\n\n" + test;
  }

  private String head(String name) {
    StringBuilder head =
        new StringBuilder("#include \"" + RuntimeFiles.DIRECTORY + "heddle_codelet.h\"\n");
    head.append("static int heddle_same_branches(void);\n");
    offloads.codelets().stream()
        .map(
            each ->
                "static heddle_group %s = {%d, 0};\n"
                    .formatted(Wrapper.groupOf(each), buffersIn(each.group())))
        .distinct()
        .forEach(head::append);
    offloads
        .codelets()
        .forEach(each -> head.append(RECORD.formatted(Wrapper.recordOf(each), each.name())));
    return head + "#line 1 " + Interface.quoted(name) + "\n";
  }

  private int buffersIn(String group) {
    return offloads.codelets().stream()
        .filter(each -> each.group().equals(group))
        .flatMap(each -> each.arguments().stream())
        .mapToInt(each -> each.buffer() + 1)
        .max()
        .orElse(0);
  }

  private String edited() {
    edits.sort(
        Comparator.comparingInt((Edit edit) -> edit.range().start())
            .thenComparingInt(edit -> edit.range().end()));
    StringBuilder out = new StringBuilder();
    int done = unit.source().start();
    for (Edit edit : edits) {
      out.append(source, done, edit.range().start()).append(edit.text());
      done = edit.range().end();
    }
    return out.append(source, done, source.length()).toString();
  }

  private void insertLines(int offset, String lines) {
    edits.add(
        new Edit(
            new Range(offset, offset),
            "\n" + lines + "\n#line " + unit.source().line(offset) + "\n"));
  }

  private void replace(Range range, String code) {
    int lines = unit.source().line(range.end()) - unit.source().line(range.start());
    edits.add(new Edit(range, code + "\n".repeat(lines)));
  }

  /** After the semicolon of a prototype. */
  private int endOf(Declaration declaration) {
    if (declaration.body().isPresent()) {
      return declaration.range().end();
    }
    return text.words().stream()
        .skip(text.indexAt(declaration.range().start()))
        .filter(word -> word.is(";"))
        .findFirst()
        .orElseThrow()
        .range()
        .end();
  }

  private void wrap(Codelet codelet, List<Plugin> plugins) {
    Wrapper wrapper = new Wrapper(unit, text, codelet, plugins);
    int declared = endOf(codelet.function().declaration());
    int defined = endOf(codelet.function().fullest());
    if (defined > declared) {
      insertLines(declared, wrapper.head(codelet.function().declaration()) + ";");
    }
    insertLines(Math.max(declared, defined), "\n" + wrapper.definition());
  }

  private static String maskOf(long bits) {
    return bits >>> Integer.SIZE == 0 ? "0x%xu".formatted(bits) : "0x%xULL".formatted(bits);
  }

  private void redirect(Callsite call) {
    replace(
        call.callee(),
        "%s(%s, %s, %s%s"
            .formatted(
                Wrapper.nameOf(call.codelet()),
                call.asynchronous() ? "HEDDLE_CALL_LATER" : "HEDDLE_CALL",
                maskOf(call.loaded()),
                maskOf(call.kept()),
                call.codelet().arguments().isEmpty() ? "" : ", "));
  }

  private void carryOut(Hmpp directive) {
    String calls =
        offloads.steps().stream()
            .filter(step -> step.directive().equals(directive))
            .map(this::callOf)
            .collect(joining(", "));
    String code =
        calls.isEmpty() ? "" : isInBlock(directive) ? calls + ";" : "if (" + calls + ", 0) {} else";
    for (Range line : directive.lines()) {
      replace(line, line.start() == directive.start() ? code : "");
    }
  }

  /** A directive is no statement, so after {@code if (c)} the next one stays the branch. */
  private boolean isInBlock(Hmpp directive) {
    CodeletText.Word before = text.words().get(text.indexAt(directive.start()) - 1);
    return ";{}".contains(before.text())
        && unit.syntax().directives().stream()
            .filter(line -> line.active() && line.name().equals("pragma"))
            .filter(
                line ->
                    before.range().end() <= line.range().start()
                        && line.range().start() < directive.start())
            .noneMatch(HostProgram::takesStatement);
  }

  private static boolean takesStatement(Directive line) {
    List<Lexeme> tokens = line.tokens();
    return tokens.size() > 1
        && (tokens.get(0).is("omp") || tokens.get(0).is("acc"))
        && !ALONE.contains(
            tokens.get(tokens.size() > 2 && tokens.get(1).is("target") ? 2 : 1).text());
  }

  private String callOf(Step step) {
    String codelet = "heddle_of_" + step.codelet().name() + "()";
    String arrays = maskOf(step.arrays());
    return switch (step.directive().kind()) {
      case ACQUIRE, ALLOCATE -> "heddle_acquire(" + codelet + ")";
      case RELEASE -> "heddle_release(" + codelet + ")";
      case SYNCHRONIZE, DELEGATEDSTORE -> "heddle_store(" + codelet + ", " + arrays + ")";
      case ADVANCEDLOAD ->
          step.call().isEmpty()
              ? "heddle_announce(" + codelet + ", " + arrays + ")"
              : step.call().stream()
                  .map(argument -> argument.map(this::inOneLine).orElse("0"))
                  .collect(
                      joining(
                          ", ",
                          Wrapper.nameOf(step.codelet()) + "(HEDDLE_LOAD, " + arrays + ", 0, ",
                          ")"));
      case CODELET, CALLSITE, GROUP, MAP, MAPBYNAME ->
          throw new IllegalArgumentException(step.directive().name());
    };
  }

  private String inOneLine(Range argument) {
    return text.in(argument).stream()
        .map(CodeletText.Word::range)
        .distinct()
        .map(range -> source.substring(range.start(), range.end()))
        .collect(joining(" "));
  }
}
