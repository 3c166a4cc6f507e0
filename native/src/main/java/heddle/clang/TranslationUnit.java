package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.clang.CXCursor_InclusionDirective;
import static org.bytedeco.llvm.global.clang.CXCursor_MacroDefinition;
import static org.bytedeco.llvm.global.clang.CXCursor_VarDecl;
import static org.bytedeco.llvm.global.clang.CXDiagnostic_Error;
import static org.bytedeco.llvm.global.clang.CXError_Success;
import static org.bytedeco.llvm.global.clang.CXTranslationUnit_DetailedPreprocessingRecord;
import static org.bytedeco.llvm.global.clang.CXTranslationUnit_None;
import static org.bytedeco.llvm.global.clang.CXTranslationUnit_VisitImplicitAttributes;
import static org.bytedeco.llvm.global.clang.clang_Location_isInSystemHeader;
import static org.bytedeco.llvm.global.clang.clang_TargetInfo_dispose;
import static org.bytedeco.llvm.global.clang.clang_TargetInfo_getPointerWidth;
import static org.bytedeco.llvm.global.clang.clang_defaultDiagnosticDisplayOptions;
import static org.bytedeco.llvm.global.clang.clang_disposeDiagnostic;
import static org.bytedeco.llvm.global.clang.clang_disposeSourceRangeList;
import static org.bytedeco.llvm.global.clang.clang_disposeTranslationUnit;
import static org.bytedeco.llvm.global.clang.clang_formatDiagnostic;
import static org.bytedeco.llvm.global.clang.clang_getCanonicalType;
import static org.bytedeco.llvm.global.clang.clang_getCursorLocation;
import static org.bytedeco.llvm.global.clang.clang_getDiagnostic;
import static org.bytedeco.llvm.global.clang.clang_getDiagnosticLocation;
import static org.bytedeco.llvm.global.clang.clang_getDiagnosticSeverity;
import static org.bytedeco.llvm.global.clang.clang_getDiagnosticSpelling;
import static org.bytedeco.llvm.global.clang.clang_getExpansionLocation;
import static org.bytedeco.llvm.global.clang.clang_getFile;
import static org.bytedeco.llvm.global.clang.clang_getFileUniqueID;
import static org.bytedeco.llvm.global.clang.clang_getIncludedFile;
import static org.bytedeco.llvm.global.clang.clang_getLocationForOffset;
import static org.bytedeco.llvm.global.clang.clang_getNumDiagnostics;
import static org.bytedeco.llvm.global.clang.clang_getPresumedLocation;
import static org.bytedeco.llvm.global.clang.clang_getRangeEnd;
import static org.bytedeco.llvm.global.clang.clang_getRangeStart;
import static org.bytedeco.llvm.global.clang.clang_getSkippedRanges;
import static org.bytedeco.llvm.global.clang.clang_getSpellingLocation;
import static org.bytedeco.llvm.global.clang.clang_getTranslationUnitCursor;
import static org.bytedeco.llvm.global.clang.clang_getTranslationUnitTargetInfo;
import static org.bytedeco.llvm.global.clang.clang_isDeclaration;
import static org.bytedeco.llvm.global.clang.clang_isFileMultipleIncludeGuarded;
import static org.bytedeco.llvm.global.clang.clang_isInvalidDeclaration;
import static org.bytedeco.llvm.global.clang.clang_parseTranslationUnit2;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXDiagnostic;
import org.bytedeco.llvm.clang.CXFile;
import org.bytedeco.llvm.clang.CXFileUniqueID;
import org.bytedeco.llvm.clang.CXSourceLocation;
import org.bytedeco.llvm.clang.CXSourceRange;
import org.bytedeco.llvm.clang.CXSourceRangeList;
import org.bytedeco.llvm.clang.CXString;
import org.bytedeco.llvm.clang.CXTargetInfo;
import org.bytedeco.llvm.clang.CXTranslationUnit;
import org.bytedeco.llvm.clang.CXType;
import org.bytedeco.llvm.clang.CXUnsavedFile;
import org.jspecify.annotations.Nullable;

/** One file as libclang parsed it. For one thread; its nodes die when it is closed. */
final class TranslationUnit implements AutoCloseable {
  private static final int MAX_ERRORS = 20;

  private final CXTranslationUnit unit = new CXTranslationUnit();
  private final SourceText source;
  private final CXFile mainFile;
  private final Place appendixStart;
  private final Map<Long, Node> declarations = new HashMap<>();
  private final Map<Long, CXType> canonicalTypes = new HashMap<>();
  private final Map<Long, Long> numbers = new HashMap<>();
  private final Map<List<Long>, Long> numbersByInode = new HashMap<>();
  private final CXFile fileOut = new CXFile();
  private final IntPointer offsetOut = new IntPointer(1);

  /** What a file is parsed for, with libclang's options for that. */
  enum Purpose {
    SYNTAX(
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_VisitImplicitAttributes),
    ERRORS(CXTranslationUnit_None);

    private final int options;

    Purpose(int options) {
      this.options = options;
    }
  }

  TranslationUnit(String name, SourceText source, List<String> arguments, Purpose purpose)
      throws CompileException {
    this(name, name, Map.of(name, source), "", arguments, purpose);
  }

  /**
   * Parses {@code root}, with texts in place of some files. {@code main} names one of those.
   *
   * @param appendix declarations after the root's text, which may be wrong and which only {@link
   *     #appended} shows
   */
  TranslationUnit(
      String root,
      String main,
      Map<String, SourceText> texts,
      String appendix,
      List<String> arguments,
      Purpose purpose)
      throws CompileException {
    this.source = requireNonNull(texts.get(main));
    List<BytePointer> owned = new ArrayList<>();
    Function<byte[], BytePointer> hold =
        bytes -> {
          owned.add(new BytePointer(Arrays.copyOf(bytes, bytes.length + 1)));
          return Iterables.getLast(owned);
        };
    BytePointer[] strings =
        Stream.concat(arguments.stream(), Stream.of("-ferror-limit=0"))
            .map(each -> hold.apply(each.getBytes(UTF_8)))
            .toArray(BytePointer[]::new);
    try (PointerPointer<BytePointer> argv = new PointerPointer<>(strings);
        CXUnsavedFile files = new CXUnsavedFile(texts.size())) {
      int count = 0;
      for (Map.Entry<String, SourceText> text : texts.entrySet()) {
        byte[] bytes =
            Bytes.concat(
                text.getValue().bytes(),
                (text.getKey().equals(root) ? appendix : "").getBytes(UTF_8));
        files
            .position(count++)
            .Filename(hold.apply(text.getKey().getBytes(UTF_8)))
            .Contents(hold.apply(bytes))
            .Length(bytes.length);
      }
      BytePointer name = hold.apply(root.getBytes(UTF_8));
      int status =
          clang_parseTranslationUnit2(
              Libclang.INDEX,
              name,
              argv,
              strings.length,
              files.position(0),
              count,
              purpose.options,
              unit);
      if (status != CXError_Success) {
        throw new CompileException(root + ": error: libclang can't parse this file");
      }
      this.appendixStart =
          appendix.isEmpty()
              ? Place.NOWHERE
              : new Place(
                  numberOf(clang_getFile(unit, name)), requireNonNull(texts.get(root)).length());
      this.mainFile = clang_getFile(unit, hold.apply(main.getBytes(UTF_8)));
    } finally {
      owned.forEach(BytePointer::close);
    }
  }

  /** The number of a file in a {@link Place}. libclang has a handle for each path to one file. */
  long numberOf(@Nullable CXFile file) {
    if (file == null || file.isNull()) {
      return 0;
    }
    return numbers.computeIfAbsent(
        file.address(),
        address -> {
          try (CXFileUniqueID id = new CXFileUniqueID()) {
            clang_getFileUniqueID(file, id);
            return numbersByInode.computeIfAbsent(List.of(id.data(0), id.data(1)), key -> address);
          }
        });
  }

  /** The number of the file at a path, or 0 if there is none. */
  long numberOf(Path path) {
    try (BytePointer name = new BytePointer(path.toString(), UTF_8)) {
      return numberOf(clang_getFile(unit, name));
    }
  }

  long mainNumber() {
    return numberOf(mainFile);
  }

  /** Whether an include guard or {@code #pragma once} covers the whole main file. */
  boolean isMainGuarded() {
    return clang_isFileMultipleIncludeGuarded(unit, mainFile) != 0;
  }

  /** Every {@code #include} that was compiled, also in system headers. */
  List<Node> inclusions() {
    return nodes(cursor -> cursor.kind() == CXCursor_InclusionDirective);
  }

  long includedBy(Node inclusion) {
    return numberOf(clang_getIncludedFile(inclusion.cursor()));
  }

  SourceText source() {
    return source;
  }

  /** The first error, with its place in words. */
  Optional<String> firstError() {
    return errors(TranslationUnit::inWords).stream().findFirst();
  }

  List<Problem> problems() {
    return errors(
        error -> {
          Place place = expansion(clang_getDiagnosticLocation(error));
          return isMain(place)
              ? new Problem(place.offset(), Libclang.take(clang_getDiagnosticSpelling(error)))
              : new Problem(-1, inWords(error));
        });
  }

  private static String inWords(CXDiagnostic error) {
    return Libclang.take(clang_formatDiagnostic(error, clang_defaultDiagnosticDisplayOptions()));
  }

  private <T> List<T> errors(Function<CXDiagnostic, T> reading) {
    List<T> errors = new ArrayList<>();
    for (int i = 0; errors.size() < MAX_ERRORS && i < clang_getNumDiagnostics(unit); i++) {
      CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
      if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error
          && !isAppended(expansion(clang_getDiagnosticLocation(diagnostic)))) {
        errors.add(reading.apply(diagnostic));
      }
      clang_disposeDiagnostic(diagnostic);
    }
    return errors;
  }

  /**
   * The declarations and preprocessing entities at file level, each kind in order. Of system
   * headers, only the definitions of macros.
   */
  List<Node> topLevel() {
    return nodes(
        cursor ->
            cursor.kind() == CXCursor_MacroDefinition
                || (!Node.isInSystemHeader(cursor) && !isAppended(cursor)));
  }

  /** The declarations of the appendix that are right. */
  List<Node> appended() {
    return appendixStart.equals(Place.NOWHERE)
        ? List.of()
        : nodes(
            cursor ->
                cursor.kind() == CXCursor_VarDecl
                    && isAppended(cursor)
                    && clang_isInvalidDeclaration(cursor) == 0);
  }

  private List<Node> nodes(Predicate<CXCursor> wanted) {
    return Libclang.children(clang_getTranslationUnitCursor(unit), wanted).stream()
        .map(cursor -> new Node(this, cursor, null))
        .toList();
  }

  private boolean isAppended(CXCursor cursor) {
    return !appendixStart.equals(Place.NOWHERE)
        && isAppended(expansion(clang_getCursorLocation(cursor)));
  }

  boolean isAppended(Place place) {
    return !appendixStart.equals(Place.NOWHERE)
        && place.file() == appendixStart.file()
        && place.offset() >= appendixStart.offset();
  }

  /**
   * The one node that stands for a declaration when it is reached through a reference. It takes the
   * cursor over.
   */
  Optional<Node> declaration(CXCursor cursor) {
    Node known =
        clang_isDeclaration(cursor.kind()) == 0
            ? null
            : declarations.computeIfAbsent(
                Node.identity(cursor), unused -> new Node(this, new CXCursor().put(cursor), null));
    cursor.close();
    return Optional.ofNullable(known);
  }

  /** A type with its typedefs resolved, as one object for all its uses. It frees its argument. */
  CXType canonical(CXType type) {
    try (type) {
      Pointer identity = type.data(0);
      return canonicalTypes.computeIfAbsent(
          identity == null ? 0 : identity.address(), unused -> clang_getCanonicalType(type));
    }
  }

  int pointerBytes() {
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(unit);
    int bits = clang_TargetInfo_getPointerWidth(target);
    clang_TargetInfo_dispose(target);
    return bits / Byte.SIZE;
  }

  boolean isMain(Place place) {
    return place.file() == mainNumber();
  }

  boolean includesMainFile(Node inclusion) {
    return includedBy(inclusion) == mainNumber();
  }

  /** For a location in a macro, the start of the outermost use. */
  Place expansion(CXSourceLocation location) {
    clang_getExpansionLocation(location, fileOut, null, null, offsetOut);
    return new Place(numberOf(fileOut), offsetOut.get());
  }

  Place spelling(CXSourceLocation location) {
    clang_getSpellingLocation(location, fileOut, null, null, offsetOut);
    return new Place(numberOf(fileOut), offsetOut.get());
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

  /** The main file, and the headers outside the system's that these nodes include. */
  List<CXFile> usersFiles(List<Node> topLevel) {
    Map<Long, CXFile> files = new LinkedHashMap<>(Map.of(mainNumber(), mainFile));
    for (Node node : topLevel) {
      CXFile file =
          node.is(CXCursor_InclusionDirective) ? clang_getIncludedFile(node.cursor()) : null;
      if (file != null
          && clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0)) == 0) {
        files.putIfAbsent(numberOf(file), file);
      }
    }
    return List.copyOf(files.values());
  }

  /** The file's name and the line that debug information gives to an offset. */
  Map.Entry<String, Integer> presumed(CXFile file, int offset) {
    CXString name = new CXString();
    int[] line = {0};
    clang_getPresumedLocation(
        clang_getLocationForOffset(unit, file, offset), name, line, new int[1]);
    return Map.entry(Libclang.take(name), line[0]);
  }

  Lexer lexer() {
    return new Lexer(this, unit, mainFile);
  }

  @Override
  public void close() {
    clang_disposeTranslationUnit(unit);
  }
}
