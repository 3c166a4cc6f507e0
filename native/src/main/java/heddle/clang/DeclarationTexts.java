package heddle.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.Streams;
import heddle.syntax.Range;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.llvm.clang.CXFile;
import org.bytedeco.llvm.clang.CXType;

/**
 * Where a file's and its headers' declarations stand, and whether another build may have others.
 */
record DeclarationTexts(TranslationUnit unit, List<Node> topLevel, Lines lines, Macros macros) {
  boolean encloses(Node outer, Node inner) {
    return outer.start().place().file() == inner.start().place().file()
        && macros.range(outer).contains(macros.range(inner))
        && !macros.range(outer).equals(macros.range(inner));
  }

  boolean mayVary(Place place) {
    return !unit.isMain(place) || !lines.isBalanced(new Range(0, place.offset()));
  }

  long orderOf(Node declaration) {
    Place start = declaration.start().place();
    List<Node> declarations =
        topLevel.stream().filter(node -> clang_isDeclaration(node.kind()) != 0).toList();
    long index =
        IntStream.range(0, declarations.size())
            .filter(i -> declarations.get(i).start().place().file() == start.file())
            .filter(i -> macros.range(declarations.get(i)).contains(start.offset()))
            .findFirst()
            .orElse(0);
    return (index << Integer.SIZE) + start.offset();
  }

  /** Without the preprocessor's lines, and what those skip. */
  String textOf(Node declaration) {
    Range range = macros.range(declaration);
    if (declaration.isInMainFile()) {
      StringBuilder text = new StringBuilder(new String(unit.source().bytes(range), ISO_8859_1));
      Streams.concat(lines.skipped().stream(), lines.directives().stream().map(Lines.Line::range))
          .filter(range::contains)
          .forEach(
              gone ->
                  text.replace(
                      gone.start() - range.start(),
                      gone.end() - range.start(),
                      "\0".repeat(gone.end() - gone.start())));
      return text.toString().replace("\0", "");
    }
    return new String(
        unit.lexer().contentsOf(fileOf(declaration)),
        range.start(),
        range.end() - range.start(),
        ISO_8859_1);
  }

  private CXFile fileOf(Node declaration) {
    return unit.usersFiles(topLevel).stream()
        .filter(each -> unit.numberOf(each) == declaration.start().place().file())
        .findFirst()
        .orElseThrow();
  }

  /** Whether an {@code #if} decides more of a header's declaration than a pin can test. */
  boolean dependsOnAnIf(Node declaration) {
    Range range = macros.range(declaration);
    List<Token> tokens = unit.lexer().tokensIf(fileOf(declaration), any -> true);
    int depth = opensWithGuard(tokens) ? -1 : 0;
    boolean lined = false;
    for (int i = 0; i + 1 < tokens.size() && tokens.get(i).start() < range.end(); i++) {
      if (tokens.get(i).is("#")) {
        String name = tokens.get(i + 1).text();
        depth += name.startsWith("if") ? 1 : name.equals("endif") ? -1 : 0;
        lined |= range.contains(tokens.get(i).start());
      }
    }
    // Only a number's type and an enumerator's value have pins that tell all.
    CXType type = declaration.type();
    boolean pinned =
        declaration.is(CXCursor_EnumDecl)
            || (declaration.is(CXCursor_TypedefDecl) && Types.isNumber(type));
    return lined || (depth > 0 && !pinned);
  }

  /** Whether the first test of a header is of the macro that its next line defines. */
  private static boolean opensWithGuard(List<Token> tokens) {
    List<Integer> lines =
        IntStream.range(0, tokens.size() - 2)
            .filter(i -> tokens.get(i).is("#") && !tokens.get(i + 1).is("pragma"))
            .boxed()
            .dropWhile(i -> !tokens.get(i + 1).text().startsWith("if"))
            .limit(2)
            .toList();
    return lines.size() == 2
        && tokens.get(lines.get(1) + 1).is("define")
        && tokens.subList(lines.get(0), lines.get(1)).stream()
            .anyMatch(token -> token.is(tokens.get(lines.get(1) + 2).text()));
  }
}
