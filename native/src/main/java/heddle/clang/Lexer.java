package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.clang.clang_disposeTokens;
import static org.bytedeco.llvm.global.clang.clang_getCursorExtent;
import static org.bytedeco.llvm.global.clang.clang_getFileContents;
import static org.bytedeco.llvm.global.clang.clang_getLocationForOffset;
import static org.bytedeco.llvm.global.clang.clang_getRange;
import static org.bytedeco.llvm.global.clang.clang_getTokenLocation;
import static org.bytedeco.llvm.global.clang.clang_getTokenSpelling;
import static org.bytedeco.llvm.global.clang.clang_tokenize;

import heddle.syntax.Range;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.clang.CXFile;
import org.bytedeco.llvm.clang.CXSourceRange;
import org.bytedeco.llvm.clang.CXToken;
import org.bytedeco.llvm.clang.CXTranslationUnit;

/** Reads the tokens of a parsed file and its headers, as they are written. */
final class Lexer {
  private static final Pattern CONTINUATION = Pattern.compile("\\\\[ \\t]*(\\r\\n|\\r|\\n)");

  // A CXToken starts with its kind, location and length. Reading those saves four calls a token.
  private static final int TOKEN_LOCATION = Integer.BYTES;
  private static final int TOKEN_LENGTH = 2 * Integer.BYTES;

  private final TranslationUnit unit;
  private final CXTranslationUnit handle;
  private final CXFile mainFile;

  Lexer(TranslationUnit unit, CXTranslationUnit handle, CXFile mainFile) {
    this.unit = unit;
    this.handle = handle;
    this.mainFile = mainFile;
  }

  /** All the tokens of the main file, with its comments and skipped text. */
  List<Token> tokens() {
    return tokens(mainFile, unit.source().length());
  }

  private List<Token> tokens(CXFile file, int length) {
    return tokens(
        clang_getRange(
            clang_getLocationForOffset(handle, file, 0),
            clang_getLocationForOffset(handle, file, length)));
  }

  /** The tokens of a file without its comments, or none if its text fails a quick test. */
  List<Token> tokensIf(CXFile file, Predicate<String> wanted) {
    return commentedTokensIf(file, wanted).stream().filter(token -> !token.isComment()).toList();
  }

  /** The same with its comments. */
  List<Token> commentedTokensIf(CXFile file, Predicate<String> wanted) {
    byte[] bytes = contentsOf(file);
    return bytes.length > 0 && wanted.test(new String(bytes, UTF_8))
        ? tokens(file, bytes.length)
        : List.of();
  }

  byte[] contentsOf(CXFile file) {
    try (SizeTPointer size = new SizeTPointer(1)) {
      BytePointer contents = clang_getFileContents(handle, file, size);
      byte[] bytes = new byte[contents == null ? 0 : (int) size.get()];
      if (bytes.length > 0) {
        contents.get(bytes);
      }
      return bytes;
    }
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
    clang_tokenize(handle, range, array, count);
    if (count[0] == 0) {
      return List.of();
    }
    int size = array.sizeof();
    ByteBuffer raw = array.limit(count[0]).asByteBuffer().order(ByteOrder.nativeOrder());
    Place first = unit.spelling(clang_getTokenLocation(handle, array));
    int base = raw.getInt(TOKEN_LOCATION) - first.offset();
    boolean inMain = unit.isMain(first);
    List<Token> tokens = new ArrayList<>(count[0]);
    int previousEnd = first.offset();
    boolean afterComment = false;
    for (int i = 0; i < count[0]; i++) {
      int start = raw.getInt(i * size + TOKEN_LOCATION) - base;
      if (unit.isAppended(new Place(first.file(), start))) {
        break;
      }
      int end = start + raw.getInt(i * size + TOKEN_LENGTH);
      String text =
          inMain
              ? unit.source().text(new Range(start, end))
              : Libclang.take(clang_getTokenSpelling(handle, array.position(i)));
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
    clang_disposeTokens(handle, array.position(0), count[0]);
    return tokens;
  }

  private static String joinLines(String text) {
    return text.indexOf('\\') < 0 ? text : CONTINUATION.matcher(text).replaceAll("");
  }
}
