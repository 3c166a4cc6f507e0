package heddle.clang;

import static org.bytedeco.llvm.global.clang.clang_isDeclaration;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import heddle.syntax.Hints;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXFile;

/**
 * Ties each {@code heddle:} comment to the loop or the function that comes right after it. Of the
 * user's headers, only what they say of pure functions counts.
 */
final class HintReader {
  private static final ImmutableSet<String> BARRIERS = ImmutableSet.of(";", "{", "}", "#");

  private final TranslationUnit unit;
  private final List<Node> topLevel;
  private final Lines lines;
  private final Functions functions;
  private final List<SourceFunction> definitions;
  private final List<Range> spared = new ArrayList<>();
  private final List<Hints.Apart> apart = new ArrayList<>();
  private final Map<String, String> pure = new LinkedHashMap<>();
  private final List<Hints.Mistake> mistakes = new ArrayList<>();

  /** One comment, with the tokens before and after it. */
  private record Comment(CXFile file, Token token, List<Token> before, List<Token> after) {}

  HintReader(
      TranslationUnit unit,
      List<Node> topLevel,
      Lines lines,
      Functions functions,
      List<SourceFunction> definitions) {
    this.unit = unit;
    this.topLevel = topLevel;
    this.lines = lines;
    this.functions = functions;
    this.definitions = definitions;
  }

  Hints read() {
    for (CXFile file : unit.usersFiles(topLevel)) {
      List<Token> all =
          unit.lexer().commentedTokensIf(file, text -> Ascii.toLowerCase(text).contains("heddle"));
      List<Token> code = all.stream().filter(token -> !token.isComment()).toList();
      int passed = 0;
      for (Token token : all) {
        if (token.isComment()) {
          Comment comment =
              new Comment(file, token, code.subList(0, passed), code.subList(passed, code.size()));
          HintText.in(token.text()).forEach(hint -> take(hint, comment));
        } else {
          passed++;
        }
      }
    }
    return new Hints(
        List.copyOf(spared), List.copyOf(apart), ImmutableMap.copyOf(pure), List.copyOf(mistakes));
  }

  private void take(HintText hint, Comment comment) {
    boolean own = unit.isMain(comment.token().place());
    if (own && lines.skipped().stream().anyMatch(text -> text.contains(comment.token().start()))) {
      return;
    }
    if (!hint.problem().isEmpty()) {
      refuse(comment, hint.problem());
    } else if (endsALineOfCode(comment)) {
      refuse(comment, "`heddle: " + hint.word() + "` must be on the line above what it is about");
    } else if (hint.word().equals(HintText.PURE)) {
      takePure(comment);
    } else if (own) {
      takeForText(hint, comment);
    }
  }

  /** Such a comment seems to be about its own line, and would be taken for the next one's. */
  private boolean endsALineOfCode(Comment comment) {
    int line = lineOf(comment.file(), comment.token());
    return !comment.before().isEmpty()
        && lineOf(comment.file(), Iterables.getLast(comment.before())) == line
        && (comment.after().isEmpty() || lineOf(comment.file(), comment.after().get(0)) != line);
  }

  private void takePure(Comment comment) {
    Optional<Node> function = functionAfter(comment);
    List<String> linkerNames = function.map(functions::linkerNames).orElse(List.of());
    linkerNames.forEach(name -> pure.put(name, Functions.name(function.orElseThrow())));
    // Which of a header's branches are skipped isn't known here.
    if (linkerNames.isEmpty() && unit.isMain(comment.token().place())) {
      refuse(
          comment,
          "`heddle: pure` must come right before the declaration of a function that is no template");
    }
  }

  private void takeForText(HintText hint, Comment comment) {
    OptionalInt next = codeAfter(comment);
    Optional<Node> declared = functionAfter(comment).filter(Node::isDefinition);
    for (SourceFunction function : definitions) {
      if (declared.filter(node -> function.range().contains(node.location().offset())).isPresent()
          && function.range().start() >= comment.token().end()) {
        apply(
            hint,
            comment,
            function.range(),
            function,
            Iterables.concat(function.locals(), function.globals()));
        return;
      }
      for (SourceLoop loop :
          function.loops().stream().flatMap(SourceLoop::andDescendants).toList()) {
        if (next.equals(OptionalInt.of(loop.range().start()))) {
          apply(hint, comment, loop.range(), function, loop.mentions());
          return;
        }
      }
    }
    refuse(
        comment,
        "`heddle: " + hint.word() + "` must come right before a loop or a function's definition");
  }

  private void apply(
      HintText hint,
      Comment comment,
      Range text,
      SourceFunction function,
      Iterable<Variable> used) {
    if (hint.word().equals(HintText.OFF)) {
      spared.add(text);
      return;
    }
    String place = text.equals(function.range()) ? "function" : "loop";
    Set<String> words = new HashSet<>();
    Iterables.concat(lines.code(text), lines.skippedCode(text))
        .forEach(token -> words.add(token.text()));
    used.forEach(variable -> words.add(variable.name()));
    for (String name : hint.names()) {
      String root = HintText.leadingWord(name);
      if (!Splitter.on('.').splitToStream(name.replace("->", ".")).allMatch(words::contains)) {
        refuse(
            comment, "`heddle: apart` names `" + name + "`, which this " + place + " doesn't use");
      } else if (ImmutableSet.copyOf(Iterables.filter(used, each -> each.name().equals(root)))
              .size()
          > 1) {
        refuse(
            comment,
            "`heddle: apart` names `" + root + "`, and this " + place + " has two of that name");
      }
    }
    apart.add(new Hints.Apart(text, function.range(), hint.names()));
  }

  /** Where the next code starts, unless a line comes first that may differ between builds. */
  private OptionalInt codeAfter(Comment comment) {
    int end = comment.token().end();
    return lines.codeFrom(end).stream()
        .limit(1)
        .mapToInt(Token::start)
        .filter(
            next ->
                lines.directives().stream()
                    .filter(line -> line.range().end() >= end && line.range().start() < next)
                    .allMatch(line -> line.name().equals("pragma") && line.range().start() >= end))
        .findFirst();
  }

  /** The function whose name is in the declaration that starts after a comment. */
  private Optional<Node> functionAfter(Comment comment) {
    Set<Place> head = new HashSet<>();
    comment.after().stream()
        .takeWhile(token -> !BARRIERS.contains(token.text()))
        .forEach(token -> head.add(token.place()));
    return topLevel.stream()
        .flatMap(HintReader::functionsIn)
        .filter(function -> head.contains(function.location().place()))
        .findFirst();
  }

  private static Stream<Node> functionsIn(Node node) {
    if (node.isFunction()) {
      return Stream.of(node);
    }
    return clang_isDeclaration(node.kind()) == 0
        ? Stream.empty()
        : node.children().stream().flatMap(HintReader::functionsIn);
  }

  private int lineOf(CXFile file, Token token) {
    return unit.presumed(file, token.start()).getValue();
  }

  private void refuse(Comment comment, String message) {
    Token token = comment.token();
    Map.Entry<String, Integer> place = unit.presumed(comment.file(), token.start());
    mistakes.add(
        unit.isMain(token.place())
            ? new Hints.Mistake(Optional.empty(), unit.source().line(token.start()), message)
            : new Hints.Mistake(Optional.of(Path.of(place.getKey())), place.getValue(), message));
  }
}
