package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_ArraySubscriptExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_CXXBoolLiteralExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_CXXConstCastExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_CXXParenListInitExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_CallExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_CaseStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_CompoundStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_DeclRefExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_DeclStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_DefaultStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_DoStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_FunctionDecl;
import static org.bytedeco.llvm.global.clang.CXCursor_IfStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_InitListExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_IntegerLiteral;
import static org.bytedeco.llvm.global.clang.CXCursor_LabelStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_SwitchStmt;
import static org.bytedeco.llvm.global.clang.CXCursor_UnexposedExpr;
import static org.bytedeco.llvm.global.clang.CXCursor_VarDecl;
import static org.bytedeco.llvm.global.clang.CXLinkage_External;
import static org.bytedeco.llvm.global.clang.clang_Cursor_hasVarDeclExternalStorage;
import static org.bytedeco.llvm.global.clang.clang_Cursor_isFunctionInlined;
import static org.bytedeco.llvm.global.clang.clang_getCursorLinkage;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceLoop.Trait;
import heddle.syntax.SourceStatement;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds the tree of a function's loops. The {@code do ... while (0)} of a macro isn't one. */
final class Loops {
  private final boolean cpp;
  private final boolean declaresAnywhere;
  private final Lines lines;
  private final Macros macros;
  private final Statements statements;
  private final Variables variables;
  private final Headers headers;
  private final Walks walks;
  private final Updates updates;
  private final Exits exits;
  private final Measurements measurements;
  private final Outlines outlines;

  Loops(Lines lines, Macros macros, Statements statements, Variables variables, boolean cpp) {
    this.cpp = cpp;
    // Clang defines this from C99 on.
    this.declaresAnywhere = cpp || macros.isEverDefined("__GNUC_STDC_INLINE__");
    this.lines = lines;
    this.macros = macros;
    this.statements = statements;
    this.variables = variables;
    Effects effects = new Effects();
    this.headers = new Headers(lines, macros, variables, effects);
    this.walks = new Walks(macros, variables, effects, headers);
    this.updates = new Updates(lines, macros, statements, variables, effects);
    this.exits = new Exits(lines, macros, statements, variables, effects);
    this.measurements = new Measurements(variables, cpp);
    this.outlines =
        new Outlines(
            macros,
            statements,
            variables,
            effects,
            new Accumulations(lines, macros, statements, variables, effects));
  }

  /** The outermost loops below a node, without those of lambdas and local classes. */
  List<SourceLoop> below(Node node) {
    List<SourceLoop> loops = new ArrayList<>();
    collect(node, loops);
    return List.copyOf(loops);
  }

  /** See {@link SourceFunction#callRuns}. An inline function of C may name nothing of Heddle's. */
  List<List<SourceStatement>> callRunsIn(Node function) {
    List<List<SourceStatement>> runs = new ArrayList<>();
    if (cpp || !isExternalInline(function)) {
      collectCallRuns(function, runs);
    }
    return List.copyOf(runs);
  }

  private void collectCallRuns(Node parent, List<List<SourceStatement>> runs) {
    List<Node> children = parent.children();
    if (parent.is(CXCursor_CompoundStmt)
        && children.stream().filter(Loops::callsUsersCode).count() > 1) {
      for (int start = 0, end; start < children.size(); start = end + 1) {
        end = start;
        while (end < children.size() && isPlain(children.get(end))) {
          end++;
        }
        List<Node> run = children.subList(start, end);
        if (run.stream().filter(Loops::callsUsersCode).count() > 1) {
          runs.add(
              run.stream()
                  .map(each -> new SourceStatement(statements.range(each), variables.namedIn(each)))
                  .toList());
        }
      }
    }
    children.stream().filter(Node::isStatement).forEach(child -> collectCallRuns(child, runs));
  }

  /** A list in braces may run a member's default initializer, whose code is placed elsewhere. */
  private boolean isPlain(Node statement) {
    return !statement.holds(
            node ->
                node.isStatement()
                    || node.isFunction()
                    || node.is(CXCursor_InitListExpr)
                    || node.is(CXCursor_CXXParenListInitExpr))
        && !closedAmong(List.of(statement)).isEmpty();
  }

  private static boolean callsUsersCode(Node statement) {
    return statement.isExpression()
        && statement.holds(
            node ->
                node.is(CXCursor_CallExpr)
                    && node.referenced().filter(callee -> !callee.isInSystemHeader()).isPresent());
  }

  private void collect(Node parent, List<SourceLoop> loops) {
    boolean afterLoop = false;
    for (Node child : parent.children()) {
      boolean listed = isListed(child);
      if (listed) {
        loops.add(convert(child, afterLoop));
      } else if (!child.isFunction()) {
        collect(child, loops);
      }
      afterLoop = listed;
    }
  }

  private boolean isListed(Node node) {
    return node.isLoop()
        && node.isInMainFile()
        && !(node.is(CXCursor_DoStmt) && isZero(node.last()));
  }

  /** Whether a test is a zero that no macro of the user's can change. */
  private boolean isZero(Node test) {
    Node bare = test.unconverted();
    if (!bare.is(CXCursor_IntegerLiteral) && !bare.is(CXCursor_CXXBoolLiteralExpr)) {
      return false;
    }
    Place spelling = bare.startSpelling();
    return bare.value().equals(Optional.of(BigInteger.ZERO))
        && macros.useAt(bare.start().place()).stream()
            .flatMap(use -> use.tokens().stream())
            .filter(token -> token.place().equals(spelling))
            .flatMap(token -> token.via().stream())
            .noneMatch(
                macro ->
                    macro.isUsers()
                        && !macro.form().functionLike()
                        && macro.form().body().size() == 1);
  }

  private SourceLoop convert(Node loop, boolean afterLoop) {
    Range range = statements.range(loop);
    Node body = loop.body();
    List<SourceLoop.ExitTest> tests = exits.tests(loop);
    boolean inBlock = loop.parentIs(CXCursor_CompoundStmt);
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    for (Trait trait : Trait.values()) {
      boolean holds =
          switch (trait) {
            case DELIMITED -> statements.isDelimited(loop);
            case IN_BLOCK -> inBlock;
            case FOLLOWS_LOOP -> inBlock && afterLoop;
            case ONLY_LOOPS -> isListed(body) || isBlockOfLoops(body);
            case HAS_LABEL -> loop.holds(node -> isLabel(node, loop));
            case HAS_EXTERN -> loop.holds(Loops::declaresExtern);
            case HAS_CONST_CAST -> loop.holds(node -> node.is(CXCursor_CXXConstCastExpr));
            case IN_EXTERNAL_INLINE -> !cpp && loop.isInside(Loops::isExternalInline);
            case HAS_STATIC -> loop.holds(Statements::declaresStatic);
            case HAS_VARIABLE_TYPE -> loop.holds(Statements::hasVariableType);
            case HAS_EXIT -> exits.existOutside(loop, List.of());
            case HAS_OTHER_EXIT -> exits.existOutside(loop, tests);
          };
      if (holds) {
        traits.add(trait);
      }
    }
    Optional<SourceLoop.Header> header = headers.of(loop);
    return new SourceLoop(
        range,
        header,
        Sets.immutableEnumSet(traits),
        variables.namedIn(loop),
        below(loop),
        statements.whole(body).filter(text -> !lines.followsPragma(text.start())),
        updates.in(loop),
        tests,
        measurements.in(loop),
        subscriptedIn(loop),
        walks.of(loop),
        armsIn(loop),
        inBlock ? neighboursOf(loop) : List.of(),
        statementsOf(body),
        header.filter(any -> declaresAnywhere).flatMap(any -> outlines.of(loop)));
  }

  private ImmutableSet<Variable> subscriptedIn(Node loop) {
    Map<Variable, Boolean> plain = new LinkedHashMap<>();
    for (Node node : loop.subtree()) {
      if (node.is(CXCursor_DeclRefExpr) && Types.layers(node.type()).size() == 2) {
        variables
            .namedBy(node)
            .ifPresent(own -> plain.merge(own, isElement(node), Boolean::logicalAnd));
      }
    }
    return ImmutableSet.copyOf(Maps.filterValues(plain, Boolean::booleanValue).keySet());
  }

  private static boolean isElement(Node name) {
    Node decayed = name.parent().orElseThrow();
    Node element = decayed.parent().orElseThrow();
    Node user = element.parent().orElse(element);
    return element.is(CXCursor_ArraySubscriptExpr)
        && element.child(0).equals(decayed)
        && Types.isNumber(element.type())
        && (Effects.writes(user)
            || (user.is(CXCursor_UnexposedExpr) && Types.isNumber(user.type())));
  }

  private List<Range> neighboursOf(Node loop) {
    Node block = loop.parent().orElseThrow();
    List<Node> all = block.children();
    int own = all.indexOf(loop);
    int from = own;
    int to = own + 1;
    while (from > 0 && !isListed(all.get(from - 1))) {
      from--;
    }
    while (to < all.size() && !isListed(all.get(to))) {
      to++;
    }
    boolean inLoop = block.parent().filter(this::isListed).isPresent();
    return closedAmong(
        all.subList(from > 0 || inLoop ? from : own, to == all.size() && inLoop ? to : own));
  }

  private List<Range> statementsOf(Node body) {
    return body.is(CXCursor_CompoundStmt)
            && body.children().stream().noneMatch(this::isListed)
            && body.holds(node -> node.is(CXCursor_CallExpr))
        ? closedAmong(body.children())
        : List.of();
  }

  private List<Range> closedAmong(List<Node> siblings) {
    return siblings.stream()
        .filter(each -> !isListed(each) && !each.is(CXCursor_DeclStmt) && Statements.isClosed(each))
        .flatMap(each -> statements.whole(each).stream())
        .filter(text -> !lines.followsPragma(text.start()) && lines.skippedCode(text).isEmpty())
        .toList();
  }

  private List<Range> armsIn(Node loop) {
    List<Range> arms = new ArrayList<>();
    for (Node node : loop.subtree()) {
      if (node.parentIs(CXCursor_IfStmt)
          && isArm(node)
          && !node.isInside(loop, Node::isFunction)
          && !node.holds(inner -> isLabel(inner, node.parent().orElseThrow()))) {
        statements
            .whole(node)
            .filter(text -> !lines.followsPragma(text.start()))
            .ifPresent(arms::add);
      }
    }
    return List.copyOf(arms);
  }

  /** Before the branches of an {@code if} may come an initializer, a declaration and the test. */
  private boolean isArm(Node child) {
    Node statement = child.parent().orElseThrow();
    return child.equals(statement.last())
        || (child.isInMainFile() && lines.nextIs(statements.range(child).end(), "else"));
  }

  private boolean isBlockOfLoops(Node body) {
    return body.is(CXCursor_CompoundStmt)
        && !body.children().isEmpty()
        && body.children().stream().allMatch(this::isListed);
  }

  private static boolean isLabel(Node node, Node loop) {
    return node.is(CXCursor_LabelStmt)
        || ((node.is(CXCursor_CaseStmt) || node.is(CXCursor_DefaultStmt))
            && !node.isInside(loop, outer -> outer.is(CXCursor_SwitchStmt)));
  }

  private static boolean isExternalInline(Node node) {
    return node.is(CXCursor_FunctionDecl)
        && clang_Cursor_isFunctionInlined(node.cursor()) != 0
        && clang_getCursorLinkage(node.cursor()) == CXLinkage_External;
  }

  private static boolean declaresExtern(Node node) {
    return node.is(CXCursor_VarDecl) && clang_Cursor_hasVarDeclExternalStorage(node.cursor()) == 1;
  }
}
