package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_CXXMethod;
import static org.bytedeco.llvm.global.clang.CXCursor_EnumConstantDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_FieldDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_FunctionTemplate;
import static org.bytedeco.llvm.global.clang.CXCursor_Namespace;
import static org.bytedeco.llvm.global.clang.clang_isDeclaration;

import com.google.common.graph.Traverser;
import heddle.syntax.Identity;
import heddle.syntax.Range;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.clang.CXFile;

/**
 * Finds what a header's function takes from the file that includes it, and so may mean something
 * else in another. It follows names through all the user's declarations.
 *
 * <p>The system's declarations are the same everywhere, and so are the macros of the command line.
 * An integer macro may come from anywhere, as it becomes a symbol or is pinned.
 */
final class Borrowings {
  private final TranslationUnit unit;
  private final Macros macros;
  private final Inclusions inclusions;
  private final Calculator calculator;

  /** The names that the header or its own headers test for, as they do to give a default. */
  private final Set<String> tested = new HashSet<>();

  private final Map<Node, Set<Node>> needs = new HashMap<>();

  Borrowings(
      TranslationUnit unit,
      List<Node> topLevel,
      Macros macros,
      Inclusions inclusions,
      Calculator calculator) {
    this.unit = unit;
    this.macros = macros;
    this.inclusions = inclusions;
    this.calculator = calculator;
    for (CXFile file : unit.usersFiles(topLevel)) {
      List<Token> tokens =
          unit.lexer().tokensIf(file, text -> inclusions.isOwn(unit.numberOf(file)));
      for (int i = 0; i + 2 < tokens.size(); i++) {
        if (tokens.get(i).text().endsWith("ifdef")
            || tokens.get(i).text().endsWith("ifndef")
            || tokens.get(i).is("defined")) {
          tested.add(tokens.get(tokens.get(i + 1).is("(") ? i + 2 : i + 1).text());
        }
      }
    }
  }

  /** Adds to an identity what the function relies on. {@code text} is it, or its template. */
  Identity complete(Identity identity, Node function, Node text) {
    if (text.isInside(outer -> outer.is(CXCursor_Namespace) && !outer.isInMainFile())) {
      return identity.despite("its header is included inside a namespace");
    }
    int start = text.start().offset();
    Set<Range> declarations = new LinkedHashSet<>();
    for (Node declaration : Traverser.forGraph(this::needsOf).breadthFirst(rootsOf(function))) {
      Optional<String> borrowed =
          isOwn(declaration.location().place(), start)
              ? openMacroIn(declaration, declaration.equals(function), start)
              : Optional.of(declaration.name());
      if (borrowed.isPresent()) {
        return identity.despite(
            "it is in a header, and each file that includes it may give `"
                + borrowed.get()
                + "` another meaning");
      }
      if (declaration.isInMainFile()) {
        declarations.add(macros.range(declaration));
      }
    }
    return new Identity(
        identity.tests(), List.copyOf(declarations), List.of(), identity.obstacle());
  }

  /** A lambda takes its types and constants from the function around it. */
  private static List<Node> rootsOf(Node function) {
    return function.function().map(Borrowings::rootsOf).orElse(List.of(function));
  }

  private boolean isOwn(Place place, int offset) {
    return place.file() == 0 || unit.isMain(place) || inclusions.precedes(place, offset);
  }

  private Set<Node> needsOf(Node declaration) {
    return needs.computeIfAbsent(declaration, Borrowings::search);
  }

  private static Set<Node> search(Node declaration) {
    Set<Node> found = new LinkedHashSet<>();
    // A variable is the same object wherever it is defined, but a constant's value is folded.
    if (!declaration.isVariable() || Roles.isConst(declaration)) {
      found.add(declaration.definition());
    }
    if (declaration.is(CXCursor_FieldDecl) || declaration.is(CXCursor_EnumConstantDecl)) {
      declaration.owner().ifPresent(found::add);
    }
    addNamedIn(declaration, found);
    found.removeIf(each -> each.isInSystemHeader() || Functions.isScope(each));
    return found;
  }

  private static void addNamedIn(Node parent, Set<Node> found) {
    for (Node child : parent.children()) {
      if (clang_isDeclaration(child.kind()) == 0) {
        child.referenced().ifPresent(found::add);
      }
      // The members of a class count once they are named, but for those that need no name.
      if (!child.is(CXCursor_CXXMethod) && !child.is(CXCursor_FunctionTemplate)) {
        addNamedIn(child, found);
      }
    }
  }

  private Optional<String> openMacroIn(Node declaration, boolean fromName, int offset) {
    Range range = macros.range(declaration);
    int start = fromName ? Math.min(declaration.location().offset(), range.end()) : range.start();
    for (Macros.Use use :
        macros.usesIn(declaration.start().place().file(), new Range(start, range.end()))) {
      for (Macro macro : macros.involvedIn(use)) {
        boolean open = tested.contains(macro.name()) || !isOwn(macro.place(), offset);
        if (macro.isUsers() && macro.place().file() != 0 && open && !isInteger(macro, use)) {
          return Optional.of(macro.name());
        }
      }
    }
    return Optional.empty();
  }

  private boolean isInteger(Macro macro, Macros.Use use) {
    List<Token> tokens = macros.expand(macro.form().body(), use.moment()).tokens();
    return !macro.form().functionLike()
        && !tokens.isEmpty()
        && calculator.evaluate(tokens).integer().isPresent();
  }
}
