package heddle.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import heddle.api.ProjectException;
import heddle.files.Cause;
import heddle.files.SourceFile;
import java.io.IOException;
import java.nio.file.Path;

/** Reads a small file of UTF-8. Other bytes become U+FFFD, which does no harm in a comment. */
final class TextFile {
  static final char NOT_UTF_8 = (char) 0xfffd;
  private static final char BYTE_ORDER_MARK = (char) 0xfeff;

  private TextFile() {}

  static String read(Path file) throws ProjectException {
    try {
      String text = new String(SourceFile.read(file), UTF_8);
      if (text.indexOf(0) >= 0) {
        throw new ProjectException(file, 0, "binary or UTF-16; save it as UTF-8");
      }
      return CharMatcher.is(BYTE_ORDER_MARK).trimLeadingFrom(text);
    } catch (IOException e) {
      throw new ProjectException(file, 0, Cause.of(e));
    }
  }
}
