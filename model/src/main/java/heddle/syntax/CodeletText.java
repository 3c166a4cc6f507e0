package heddle.syntax;

import com.google.common.collect.ImmutableSetMultimap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What HMPP needs of a file beyond its {@link Syntax}. Text has one char for each byte.
 *
 * @param words all the code that the parser sees, in order
 * @param functions those that an HMPP directive stands before
 * @param headers the headers of standard C that it includes
 * @param labelsInHeaders those of the codelets that the user's headers declare
 * @param sources for a variable, those from which it may have an address
 */
public record CodeletText(
    List<Word> words,
    List<Function> functions,
    List<String> headers,
    List<String> labelsInHeaders,
    ImmutableSetMultimap<Name, Name> sources) {

  /** All variables of one name in a function; that is empty for a global. */
  public record Name(String function, String variable) {}

  /**
   * A token.
   *
   * @param range where it is written, or else the macro use that gives it
   */
  public record Word(String text, Range range, boolean spaced, boolean expanded) {
    public boolean is(String other) {
      return text.equals(other);
    }

    /** Whether it is a name that a declaration has. */
    public boolean spells(String name) {
      return text.equals(SourceText.encode(name));
    }

    public boolean isName() {
      return Character.isJavaIdentifierStart(text.charAt(0))
          && !text.endsWith("\"")
          && !text.endsWith("'");
    }
  }

  /**
   * A parameter.
   *
   * @param name empty if it has none
   * @param element how C spells its type under all subscripts, without qualifiers
   * @param number that type, if it is a number
   * @param extents one for each subscript that it takes; -1 if that isn't a constant
   */
  public record Parameter(
      String name,
      Range range,
      String element,
      long elementBytes,
      Optional<CType> number,
      List<Long> extents,
      boolean readOnly) {
    public boolean isArray() {
      return !extents.isEmpty();
    }
  }

  /** A prototype, or a definition with its body. */
  public record Declaration(Range range, List<Parameter> parameters, Optional<Range> body) {}

  /**
   * What a function does besides computing on its arguments.
   *
   * @param sure false for a call of code that Heddle hasn't seen
   */
  public record Impurity(int offset, String name, String deed, boolean sure) {}

  /**
   * A function.
   *
   * @param definition absent if it isn't in the file itself
   * @param callees the definitions in the file that it calls, at any depth
   * @param obstacle why its arguments can't be sent to a device
   * @param dropsConst whether it or a callee makes a pointer to constants into another
   */
  public record Function(
      String name,
      Declaration declaration,
      Optional<Declaration> definition,
      List<Range> callees,
      Optional<Impurity> impurity,
      Optional<String> obstacle,
      boolean dropsConst,
      Closure.Extract extract) {
    /** The declaration that has all names and extents. */
    public Declaration fullest() {
      return definition.orElse(declaration);
    }

    public List<Parameter> parameters() {
      return fullest().parameters();
    }

    /** All its text in the file. */
    public Stream<Range> code() {
      return Stream.concat(Stream.of(declaration.range(), fullest().range()), callees.stream());
    }
  }

  /** The place among the words of the first that starts at an offset or later. */
  public int indexAt(int offset) {
    int low = 0;
    for (int high = words.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (words.get(middle).range().start() < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public List<Word> in(Range range) {
    return words.subList(indexAt(range.start()), indexAt(range.end()));
  }

  /** The function that is declared right after an offset. */
  public Optional<Function> functionAfter(int offset) {
    return functions.stream()
        .filter(each -> indexAt(each.declaration().range().start()) == indexAt(offset))
        .findFirst();
  }

  /** The place of the bracket that closes one, or -1. */
  public static int closing(List<Word> words, int open) {
    for (int at = open, depth = 0; at < words.size(); at++) {
      String text = words.get(at).text();
      depth += "([{".contains(text) ? 1 : ")]}".contains(text) ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    return -1;
  }
}
