package heddle.driver;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import heddle.directives.Hmpp;
import heddle.directives.HmppParser;
import heddle.edit.Erasure;
import heddle.ir.Unit;
import heddle.syntax.CodeletText;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Syntax;
import java.util.List;
import java.util.Optional;

/**
 * The way from HMPP to another dialect. Without its directives such a program is right as it
 * stands, so they all go, and the loops of its codelets are candidates that the planner must prove.
 *
 * @param offered where those loops start
 * @param firstTransfer the first directive that moves data apart from a call
 */
record Departure(boolean happens, ImmutableSet<Integer> offered, Optional<Hmpp> firstTransfer) {
  static final Departure NONE = new Departure(false, ImmutableSet.of(), Optional.empty());

  static Departure of(Syntax syntax, CodeletText text) {
    List<Range> code = text.functions().stream().flatMap(CodeletText.Function::code).toList();
    List<Integer> spared =
        syntax.directives().stream()
            .filter(
                line ->
                    HmppParser.isHmpp(line)
                        && Ascii.toLowerCase(line.argument()).contains(" noparallel"))
            .flatMap(line -> line.statement().stream())
            .map(Range::start)
            .toList();
    return new Departure(
        true,
        syntax.functions().stream()
            .flatMap(function -> function.loops().stream())
            .flatMap(SourceLoop::andDescendants)
            .map(loop -> loop.range().start())
            .filter(
                start ->
                    !spared.contains(start) && code.stream().anyMatch(own -> own.contains(start)))
            .collect(ImmutableSet.toImmutableSet()),
        HmppParser.parse(syntax).directives().stream()
            .filter(
                each ->
                    each.kind() == Hmpp.Kind.ADVANCEDLOAD
                        || each.kind() == Hmpp.Kind.DELEGATEDSTORE)
            .findFirst());
  }

  /** The same unit with blanks for those directives. */
  static Unit withoutHmpp(Unit unit) {
    List<Directive> all = unit.syntax().directives();
    List<Directive> gone =
        all.stream()
            .filter(line -> line.active() && line.alone() && HmppParser.isHmpp(line))
            .toList();
    return new Unit(
        Erasure.blanked(unit.source(), gone.stream().map(Directive::range).distinct().toList()),
        unit.syntax()
            .forTranslation(
                all.stream().filter(line -> !gone.contains(line)).toList(), ImmutableSet.of()),
        unit.routines(),
        unit.globals(),
        unit.symbols(),
        unit.linkage(),
        unit.part());
  }
}
