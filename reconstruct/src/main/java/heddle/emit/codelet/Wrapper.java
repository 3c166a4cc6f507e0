package heddle.emit.codelet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import heddle.codelets.Codelet;
import heddle.codelets.Codelet.Argument;
import heddle.directives.Hmpp;
import heddle.ir.Unit;
import heddle.memory.Bounds;
import heddle.symbolic.Condition;
import heddle.symbolic.Speller;
import heddle.syntax.CType;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Declaration;
import heddle.syntax.CodeletText.Parameter;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The function that takes a codelet's place at its callsites. It tells the run time what the call
 * touches, and runs the original if nothing else has.
 */
final class Wrapper {
  private static final String TOO_SMALL = "an array that its stated size may not cover";

  private final Unit unit;
  private final CodeletText text;
  private final Codelet codelet;
  private final List<Plugin> plugins;
  private final Speller speller;
  private final List<String> lines = new ArrayList<>();

  Wrapper(Unit unit, CodeletText text, Codelet codelet, List<Plugin> plugins) {
    this.unit = unit;
    this.text = text;
    this.codelet = codelet;
    this.plugins = plugins;
    this.speller = new Speller(unit.syntax(), any -> false, Speller.Style.CODE);
  }

  static String nameOf(Codelet codelet) {
    return "heddle_call_" + codelet.name();
  }

  static String recordOf(Codelet codelet) {
    return "heddle_codelet_" + codelet.name();
  }

  static String groupOf(Codelet codelet) {
    return "heddle_group_" + codelet.group();
  }

  /** The parameters are as the user wrote them, so the original runs right in any build. */
  String head(Declaration declaration) {
    List<Parameter> parameters = declaration.parameters();
    return "__extension__ static void %s(int heddle_action, heddle_set heddle_loaded, heddle_set heddle_kept%s)"
        .formatted(nameOf(codelet), parameters.isEmpty() ? "" : ",\n    " + textOf(parameters));
  }

  /** With all of any {@code #if} among them, and without {@code register}. */
  private String textOf(List<Parameter> parameters) {
    int start = parameters.get(0).range().start();
    int end = Iterables.getLast(parameters).range().end();
    Word open = text.words().get(text.indexAt(start) - 1);
    Word close = text.words().get(text.indexAt(end));
    Range list =
        open.is("(") && close.is(")") && !open.expanded() && !close.expanded()
            ? new Range(open.range().end(), close.range().start())
            : new Range(start, end);
    StringBuilder own = new StringBuilder(new String(unit.source().bytes(list), ISO_8859_1));
    for (Word word : Lists.reverse(text.in(list))) {
      if (word.is("register") && !word.expanded()) {
        own.delete(word.range().start() - list.start(), word.range().end() - list.start());
      }
    }
    return own.toString();
  }

  String definition() {
    tables();
    List<Argument> arguments = codelet.arguments();
    lines.add(head(codelet.function().fullest()) + " {");
    lines.add("  heddle_span heddle_spans[" + (arguments.size() + 1) + "];");
    lines.add("  heddle_call heddle_this = {&" + recordOf(codelet) + ", 0, 0, 0, 0, 0, 0, 0, 0};");
    lines.add("  heddle_this.spans = heddle_spans, heddle_this.action = heddle_action;");
    lines.add("  heddle_this.loaded = heddle_loaded, heddle_this.kept = heddle_kept;");
    for (int at = 0; at < arguments.size(); at++) {
      span("&heddle_spans[" + at + "]", arguments.get(at));
    }
    if (!codelet.requirements().isEmpty()) {
      refuseUnless(
          speller.spell(Condition.all(codelet.requirements())).print(),
          "a subscript that wraps around");
    }
    refuseUnless(
        Stream.concat(Stream.of(Branches.TEST), codelet.function().extract().pins().stream())
            .collect(joining("\n      && ")),
        "a build with other macros than the translation had");
    for (int at = 0; at < plugins.size(); at++) {
      Hmpp directive = plugins.get(at).variant().directive();
      // Other macros may give the condition another meaning than the plug-in was made for.
      String fixed =
          plugins.get(at).variant().fixed().entrySet().stream()
              .map(each -> " && " + each.getKey() + " == " + each.getValue())
              .collect(joining());
      String test =
          directive
              .condition()
              .map(own -> "if ((" + SourceText.encode(own.written()) + ")" + fixed + ") ")
              .orElse("");
      if (!test.isEmpty()) {
        lines.add("#line " + unit.source().line(directive.start()));
      }
      lines.add("  " + test + "heddle_this.variants |= (heddle_set)1 << " + at + ";");
    }
    lines.add("  if (heddle_start(&heddle_this)) return;");
    lines.add(
        arguments.stream()
            .map(each -> each.parameter().name())
            .collect(joining(", ", "  " + codelet.function().name() + "(", ");")));
    lines.add("  heddle_finish(&heddle_this);");
    lines.add("}");
    return String.join("\n", lines);
  }

  private void refuseUnless(String test, String why) {
    lines.add("  if (!(" + test + "))\n    heddle_this.refusal = " + Interface.quoted(why) + ";");
  }

  private void span(String span, Argument argument) {
    String name = argument.parameter().name();
    if (argument.buffer() < 0) {
      lines.add("  heddle_argue(%s, &%s, sizeof %<s, 1);".formatted(span, name));
    } else if (argument.usage().reach().isEmpty()) {
      lines.add(
          "  heddle_argue(%s, %s, sizeof *%<s, %s / (heddle_index)sizeof *%2$s);"
              .formatted(span, name, bytesOf(argument)));
    } else {
      lines.add("  heddle_argue(%s, %s, sizeof *%<s, 0);".formatted(span, name));
      argument.usage().reach().get().stream()
          .map(bounds -> cover(span, bounds))
          .distinct()
          .forEach(lines::add);
      if (!argument.usage().isExact()) {
        refuseUnless("heddle_fits(" + span + ", " + bytesOf(argument) + ")", TOO_SMALL);
      }
    }
  }

  private String cover(String span, Bounds bounds) {
    return (bounds.when().isTrue() ? "  " : "  if (" + speller.spell(bounds.when()).print() + ") ")
        + "heddle_cover(%s, %s, %s);"
            .formatted(
                span, speller.spell(bounds.low()).print(), speller.spell(bounds.high()).print());
  }

  /** Where an array has rows, their length is that of its type. */
  private static String bytesOf(Argument argument) {
    int rank = argument.parameter().extents().size();
    boolean inRows = argument.extents().size() == rank;
    return argument.extents().stream()
        .limit(inRows ? 1 : argument.extents().size())
        .map(extent -> " * (heddle_index)(" + extent + ")")
        .collect(
            joining(
                "",
                "(heddle_index)sizeof "
                    + "*".repeat(inRows ? 1 : rank)
                    + argument.parameter().name(),
                ""));
  }

  private void tables() {
    String name = codelet.name();
    boolean runsAsItIs =
        codelet.arguments().stream()
            .allMatch(
                each ->
                    each.conversion().isEmpty()
                        && (each.buffer() >= 0 || each.parameter().number().isPresent()));
    if (runsAsItIs) {
      lines.add(Interface.hostRunOf(codelet, "heddle_original_" + name).strip());
    }
    lines.add("static const heddle_parameter heddle_parameters_" + name + "[] = {");
    codelet.arguments().forEach(each -> lines.add("    " + entryOf(each) + ","));
    lines.add("    {0, 0, 0, 0, 0}};");
    lines.add(
        plugins.stream()
            .map(
                each ->
                    Stream.of(
                            each.name(), String.join(":", each.variant().backends()), each.origin())
                        .map(Interface::quoted)
                        .collect(joining(", ", "{", "}")))
            .collect(
                joining(
                    ",\n    ",
                    "static const heddle_variant heddle_variants_" + name + "[] = {\n    ",
                    "};")));
    lines.add(
        """
        static heddle_codelet %s = {
            HEDDLE_CODELET_VERSION, %s, %s, &%s,
            %d, heddle_parameters_%s, %d, heddle_variants_%6$s, %s, 0, 0};"""
            .formatted(
                recordOf(codelet),
                Interface.quoted(SourceText.encode(codelet.directive().label())),
                Interface.quoted(Interface.signatureOf(codelet)),
                groupOf(codelet),
                codelet.arguments().size(),
                name,
                plugins.size(),
                runsAsItIs ? "heddle_original_" + name : "0"));
  }

  private static String entryOf(Argument argument) {
    String traits =
        Stream.of(
                argument.usage().needed() ? "HEDDLE_NEEDED" : "",
                argument.usage().written() ? "HEDDLE_WRITTEN" : "",
                argument.constant() ? "HEDDLE_CONSTANT" : "")
            .filter(trait -> argument.buffer() >= 0 && !trait.isEmpty())
            .collect(joining(" | "));
    return "{%s, %d, %s, %s}"
        .formatted(
            Interface.quoted(argument.parameter().name()),
            argument.buffer(),
            traits.isEmpty() ? "0" : traits,
            argument
                .conversion()
                .map(
                    to ->
                        codeOf(argument.parameter().number().orElseThrow())
                            + ", "
                            + codeOf(to.type()))
                .orElse("0, 0"));
  }

  private static String codeOf(CType type) {
    String kind =
        type instanceof CType.Integral integer
            ? (integer.signed() ? "SIGNED" : "UNSIGNED")
            : "FLOATING";
    return "HEDDLE_" + kind + " + " + type.bytes();
  }
}
