package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.Range;
import java.util.List;
import java.util.Optional;

/** Finds where a statement's text begins and ends, and whether it shares a macro with another. */
final class Statements {
  private final Lines lines;
  private final Macros macros;

  Statements(Lines lines, Macros macros) {
    this.lines = lines;
    this.macros = macros;
  }

  /** From the first token to the last brace or semicolon, widened to whole macro uses. */
  Range range(Node statement) {
    Range range = macros.range(statement);
    boolean open = lacksSemicolon(statement) || endingUse(statement).isPresent();
    return open && lines.nextIs(range.end(), ";")
        ? new Range(range.start(), lines.codeFrom(range.end()).get(0).end())
        : range;
  }

  /** Whether text may go right before and right after a statement. */
  boolean isDelimited(Node statement) {
    return statement.isInMainFile()
        && statement.end().place().file() == statement.start().place().file()
        // This is how libclang shows an attribute or a loop hint, which must stay next to its loop.
        && !statement.parentIs(CXCursor_UnexposedStmt)
        && !statement.isInside(outer -> outer.is(CXCursor_StmtExpr))
        && !statement.holds(macros::isFromUnknownUse)
        && (statement.isLoop() ? startsCleanly(statement) : startsItsText(statement))
        && endsCleanly(statement);
  }

  /** The range of a statement that can be put in braces, or copied. */
  Optional<Range> whole(Node statement) {
    return isDelimited(statement) && !statement.is(CXCursor_UnexposedStmt)
        ? Optional.of(range(statement)).filter(lines::isBalanced)
        : Optional.empty();
  }

  /** Whether no macro use gives both a node's first token and the one before it. */
  boolean startsItsText(Node node) {
    if (!node.start().inMacro()) {
      return true;
    }
    List<Token> tokens =
        macros.useAt(node.start().place()).map(Macros.Use::tokens).orElse(List.of());
    Place first = node.startSpelling();
    return !tokens.isEmpty()
        && tokens.get(0).place().equals(first)
        && tokens.stream().filter(token -> token.place().equals(first)).count() == 1;
  }

  private boolean startsCleanly(Node loop) {
    if (!loop.start().inMacro()) {
      return true;
    }
    Macros.Use use = macros.useAt(loop.start().place()).orElse(null);
    if (use == null || use.tokens().isEmpty()) {
      return false;
    }
    Place keyword = loop.startSpelling();
    boolean inArgument = keyword.file() == use.file() && use.range().contains(keyword.offset());
    // Two loops from one use have one offset, so the IR can't tell them apart.
    long loops =
        use.tokens().stream().filter(token -> token.is("for") || token.is("while")).count();
    return !inArgument && loops == 1 && use.tokens().get(0).place().equals(keyword);
  }

  private boolean endsCleanly(Node loop) {
    Range range = range(loop);
    boolean takesSemicolon = range.end() > macros.range(loop).end();
    Optional<Macros.Use> use = endingUse(loop);
    if (use.isEmpty()) {
      return !loop.end().inMacro() && (takesSemicolon || !lacksSemicolon(loop));
    }
    List<Token> tokens = use.get().tokens();
    if (tokens.isEmpty() || tokens.stream().anyMatch(token -> token.is("_Pragma"))) {
      return false;
    }
    Token last = tokens.get(tokens.size() - 1);
    boolean closed = takesSemicolon || last.is(";") || (last.is("}") && !lacksSemicolon(loop));
    return closed && nextStartsAfter(loop, range.end());
  }

  /** Whether all that follows a statement in the tree also follows {@code end} in the text. */
  private boolean nextStartsAfter(Node statement, int end) {
    Node parent = statement.parent().orElse(null);
    if (parent == null || !parent.isStatement()) {
      return false;
    }
    List<Node> siblings = parent.children();
    List<Node> later = siblings.subList(siblings.indexOf(statement) + 1, siblings.size());
    if (parent.is(CXCursor_CompoundStmt)) {
      // After a macro that holds a whole statement, the user's semicolon is an empty one.
      return macros.range(parent).end() > end
          && later.stream()
              .filter(next -> !next.is(CXCursor_NullStmt))
              .limit(1)
              .allMatch(next -> next.isInMainFile() && next.start().offset() >= end);
    }
    if (later.isEmpty()) {
      return nextStartsAfter(parent, end);
    }
    return later.get(0).start().offset() >= end
        && ((parent.is(CXCursor_IfStmt) && lines.nextIs(end, "else"))
            || (parent.is(CXCursor_DoStmt) && lines.nextIs(end, "while")));
  }

  private Optional<Macros.Use> endingUse(Node statement) {
    return macros.useAt(
        new Place(statement.start().place().file(), macros.range(statement).end() - 1));
  }

  /** Whether Clang ends the statement before its semicolon. */
  private static boolean lacksSemicolon(Node statement) {
    return switch (statement.kind()) {
      case CXCursor_CompoundStmt, CXCursor_NullStmt, CXCursor_DeclStmt, CXCursor_CXXTryStmt ->
          false;
      case CXCursor_ForStmt,
          CXCursor_CXXForRangeStmt,
          CXCursor_WhileStmt,
          CXCursor_IfStmt,
          CXCursor_SwitchStmt,
          CXCursor_LabelStmt,
          CXCursor_CaseStmt,
          CXCursor_DefaultStmt,
          CXCursor_UnexposedStmt ->
          statement.children().isEmpty() || lacksSemicolon(statement.last());
      default -> true;
    };
  }

  /** Whether a statement can be put in braces or copied, and no jump enters or leaves it. */
  static boolean isClosed(Node statement) {
    Node block = statement.parent().orElseThrow();
    return !statement.holds(
        node ->
            switch (node.kind()) {
              case CXCursor_BreakStmt, CXCursor_ContinueStmt -> !node.isInside(block, Node::isLoop);
              case CXCursor_ReturnStmt,
                  CXCursor_GotoStmt,
                  CXCursor_IndirectGotoStmt,
                  CXCursor_LabelStmt,
                  CXCursor_CaseStmt,
                  CXCursor_DefaultStmt ->
                  true;
              default -> declaresStatic(node) || hasVariableType(node) || takesStack(node);
            });
  }

  /** Whether an expression makes an object that outlives its statement, but not new braces. */
  private static boolean takesStack(Node node) {
    return node.is(CXCursor_CallExpr)
        ? node.name().matches("(__builtin_)?alloca(_with_align|_uninitialized)*")
        : node.is(CXCursor_CompoundLiteralExpr);
  }

  static boolean declaresStatic(Node node) {
    return node.is(CXCursor_VarDecl)
        && node.hasStaticStorage()
        && clang_Cursor_hasVarDeclExternalStorage(node.cursor()) != 1;
  }

  static boolean hasVariableType(Node node) {
    return switch (node.kind()) {
      case CXCursor_VarDecl,
          CXCursor_TypedefDecl,
          CXCursor_TypeAliasDecl,
          CXCursor_CStyleCastExpr,
          CXCursor_CXXStaticCastExpr,
          CXCursor_CXXReinterpretCastExpr,
          CXCursor_CXXFunctionalCastExpr,
          CXCursor_CompoundLiteralExpr ->
          Types.variableDimensions(node.type()) > 0;
      default -> false;
    };
  }
}
