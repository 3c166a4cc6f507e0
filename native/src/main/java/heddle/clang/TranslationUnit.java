package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXDiagnostic;
import org.bytedeco.llvm.clang.CXFile;
import org.bytedeco.llvm.clang.CXSourceLocation;
import org.bytedeco.llvm.clang.CXSourceRange;
import org.bytedeco.llvm.clang.CXSourceRangeList;
import org.bytedeco.llvm.clang.CXString;
import org.bytedeco.llvm.clang.CXTargetInfo;
import org.bytedeco.llvm.clang.CXToken;
import org.bytedeco.llvm.clang.CXTranslationUnit;
import org.bytedeco.llvm.clang.CXUnsavedFile;

/** One file as libclang parsed it. For one thread; its nodes die when it is closed. */
final class TranslationUnit implements AutoCloseable {
  private static final Pattern CONTINUATION = Pattern.compile("\\\\[ \\t]*(\\r\\n|\\r|\\n)");

  // A CXToken starts with its kind, location and length. Reading those saves four calls a token.
  private static final int TOKEN_LOCATION = Integer.BYTES;
  private static final int TOKEN_LENGTH = 2 * Integer.BYTES;

  private final CXTranslationUnit unit = new CXTranslationUnit();
  private final SourceText source;
  private final CXFile mainFile;
  private final Map<Long, Node> declarations = new HashMap<>();
  private final CXFile fileOut = new CXFile();
  private final IntPointer offsetOut = new IntPointer(1);

  TranslationUnit(String name, SourceText source, List<String> arguments) throws CompileException {
    this.source = source;
    BytePointer[] strings =
        arguments.stream().map(each -> new BytePointer(each, UTF_8)).toArray(BytePointer[]::new);
    try (BytePointer fileName = new BytePointer(name, UTF_8);
        BytePointer contents = new BytePointer(source.length() + 1L).put(source.bytes());
        PointerPointer<BytePointer> argv = new PointerPointer<>(strings);
        CXUnsavedFile file = new CXUnsavedFile()) {
      file.Filename(fileName).Contents(contents).Length(source.length());
      int options =
          CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_VisitImplicitAttributes;
      int status =
          clang_parseTranslationUnit2(
              Libclang.INDEX, fileName, argv, strings.length, file, 1, options, unit);

      if (status != CXError_Success) {
        throw new CompileException(name + ": error: libclang can't parse this file");
      }
      this.mainFile = clang_getFile(unit, fileName);
    } finally {
      Arrays.stream(strings).forEach(BytePointer::close);
    }
  }

  SourceText source() {
    return source;
  }

  Optional<String> firstError() {
    Optional<String> error = Optional.empty();
    for (int i = 0; error.isEmpty() && i < clang_getNumDiagnostics(unit); i++) {
      CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
      if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
        int options = clang_defaultDiagnosticDisplayOptions();
        error = Optional.of(Libclang.take(clang_formatDiagnostic(diagnostic, options)));
      }
      clang_disposeDiagnostic(diagnostic);
    }
    return error;
  }

  /**
   * The declarations and preprocessing entities at file level, each kind in order. Of system
   * headers, only the definitions of macros.
   */
  List<Node> topLevel() {
    return Libclang.children(
            clang_getTranslationUnitCursor(unit),
            cursor -> cursor.kind() == CXCursor_MacroDefinition || !Node.isInSystemHeader(cursor))
        .stream()
        .map(cursor -> new Node(this, cursor, null))
        .toList();
  }

  /** The one node that stands for a declaration when it is reached through a reference. */
  Optional<Node> declaration(CXCursor cursor) {
    return clang_isDeclaration(cursor.kind()) == 0
        ? Optional.empty()
        : Optional.of(
            declarations.computeIfAbsent(
                Node.identity(cursor), unused -> new Node(this, cursor, null)));
  }

  int pointerBytes() {
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(unit);
    int bits = clang_TargetInfo_getPointerWidth(target);
    clang_TargetInfo_dispose(target);
    return bits / Byte.SIZE;
  }

  boolean isMain(Place place) {
    return place.file() == mainFile.address();
  }

  boolean includesMainFile(Node inclusion) {
    return clang_File_isEqual(clang_getIncludedFile(inclusion.cursor()), mainFile) != 0;
  }

  /** For a location in a macro, the start of the outermost use. */
  Place expansion(CXSourceLocation location) {
    clang_getExpansionLocation(location, fileOut, null, null, offsetOut);
    return new Place(fileOut.address(), offsetOut.get());
  }

  Place spelling(CXSourceLocation location) {
    clang_getSpellingLocation(location, fileOut, null, null, offsetOut);
    return new Place(fileOut.address(), offsetOut.get());
  }

  /** What the preprocessor skipped in the main file, with the directives at both ends. */
  List<Range> skippedRanges() {
    CXSourceRangeList list = clang_getSkippedRanges(unit, mainFile);
    List<Range> ranges = new ArrayList<>();
    for (int i = 0; i < list.count(); i++) {
      CXSourceRange range = list.ranges().position(i);
      ranges.add(
          new Range(
              expansion(clang_getRangeStart(range)).offset(),
              expansion(clang_getRangeEnd(range)).offset()));
    }
    clang_disposeSourceRangeList(list);
    return ranges;
  }

  /** All the tokens of the main file, with its comments and skipped text. */
  List<Token> tokens() {
    return tokens(mainFile, source.length());
  }

  private List<Token> tokens(CXFile file, int length) {
    return tokens(
        clang_getRange(
            clang_getLocationForOffset(unit, file, 0),
            clang_getLocationForOffset(unit, file, length)));
  }

  /** The main file, and the headers outside the system's that these nodes include. */
  List<CXFile> usersFiles(List<Node> topLevel) {
    Map<Long, CXFile> files = new LinkedHashMap<>(Map.of(mainFile.address(), mainFile));
    for (Node node : topLevel) {
      CXFile file =
          node.is(CXCursor_InclusionDirective) ? clang_getIncludedFile(node.cursor()) : null;
      if (file != null
          && clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0)) == 0) {
        files.putIfAbsent(file.address(), file);
      }
    }
    return List.copyOf(files.values());
  }

  /** The tokens of a file without its comments, or none if its text fails a quick test. */
  List<Token> tokensIf(CXFile file, Predicate<String> wanted) {
    try (SizeTPointer size = new SizeTPointer(1)) {
      BytePointer contents = clang_getFileContents(unit, file, size);
      if (contents == null || size.get() == 0) {
        return List.of();
      }
      byte[] bytes = new byte[(int) size.get()];
      contents.get(bytes);
      return wanted.test(new String(bytes, UTF_8))
          ? tokens(file, bytes.length).stream().filter(token -> !token.isComment()).toList()
          : List.of();
    }
  }

  /** The file's name and the line that debug information gives to an offset. */
  Map.Entry<String, Integer> presumed(CXFile file, int offset) {
    CXString name = new CXString();
    int[] line = {0};
    clang_getPresumedLocation(
        clang_getLocationForOffset(unit, file, offset), name, line, new int[1]);
    return Map.entry(Libclang.take(name), line[0]);
  }

  /** The tokens of a macro's definition or use, without comments. */
  List<Token> tokens(Node node) {
    return tokens(clang_getCursorExtent(node.cursor())).stream()
        .filter(token -> !token.isComment())
        .toList();
  }

  private List<Token> tokens(CXSourceRange range) {
    CXToken array = new CXToken(null);
    int[] count = {0};
    clang_tokenize(unit, range, array, count);
    if (count[0] == 0) {
      return List.of();
    }
    int size = array.sizeof();
    ByteBuffer raw = array.limit(count[0]).asByteBuffer().order(ByteOrder.nativeOrder());
    Place first = spelling(clang_getTokenLocation(unit, array));
    int base = raw.getInt(TOKEN_LOCATION) - first.offset();
    boolean inMain = isMain(first);
    List<Token> tokens = new ArrayList<>(count[0]);
    int previousEnd = first.offset();
    boolean afterComment = false;
    for (int i = 0; i < count[0]; i++) {
      int start = raw.getInt(i * size + TOKEN_LOCATION) - base;
      int end = start + raw.getInt(i * size + TOKEN_LENGTH);
      String text =
          inMain
              ? source.text(new Range(start, end))
              : Libclang.take(clang_getTokenSpelling(unit, array.position(i)));
      Token token =
          new Token(
              joinLines(text),
              new Place(first.file(), start),
              end,
              afterComment || start > previousEnd,
              List.of());
      if (!token.text().isEmpty()) {
        tokens.add(token);
      }
      previousEnd = end;
      afterComment = token.isComment();
    }
    clang_disposeTokens(unit, array.position(0), count[0]);
    return tokens;
  }

  private static String joinLines(String text) {
    return text.indexOf('\\') < 0 ? text : CONTINUATION.matcher(text).replaceAll("");
  }

  @Override
  public void close() {
    clang_disposeTranslationUnit(unit);
  }
}
