package heddle.codelets;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import heddle.syntax.CType;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Name;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The words by which a file's functions may get at one argument of a call: the names of the
 * variables in it, and of all that may have an address from the same source as those.
 */
final class Aliases {
  private static final ImmutableSet<String> CHANGES =
      ImmutableSet.of(
          "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--");

  private final CodeletText text;
  private final Set<Name> sources;
  private final boolean hidden;
  private final Map<String, List<Variable>> holders = new HashMap<>();

  Aliases(CodeletText text, SourceFunction caller, List<Word> argument) {
    this.text = text;
    Stream.Builder<Variable> named = Stream.builder();
    for (int at = 0; at < argument.size(); at++) {
      Word word = argument.get(at);
      boolean addressed = at > 0 && argument.get(before(argument, at)).is("&");
      variablesOf(caller)
          .filter(each -> word.spells(each.name()) && (addressed || !isNumber(each.type())))
          .forEach(named);
    }
    this.sources = named.build().flatMap(each -> sourcesOf(caller, each)).collect(toSet());
    this.hidden =
        sources.isEmpty()
            && IntStream.range(1, argument.size())
                .anyMatch(
                    at ->
                        argument.get(at).is("{")
                            || (argument.get(at).is("(") && argument.get(at - 1).isName()));
  }

  /** Whether the argument is a function's result or a compound literal, which no variable shows. */
  boolean areHidden() {
    return hidden;
  }

  private static Stream<Variable> variablesOf(SourceFunction function) {
    return Stream.concat(function.locals().stream(), function.globals().stream());
  }

  private Stream<Name> sourcesOf(SourceFunction function, Variable variable) {
    Name name =
        new Name(
            variable.storage() == Variable.Storage.GLOBAL ? "" : function.name(), variable.name());
    return Stream.concat(Stream.of(name), text.sources().get(name).stream());
  }

  /** The variables by which a function may get at the array. */
  List<Variable> holdersIn(SourceFunction function) {
    return holders.computeIfAbsent(
        function.name(),
        any ->
            variablesOf(function)
                .filter(each -> sourcesOf(function, each).anyMatch(sources::contains))
                .toList());
  }

  /** Those that a word names, unless it only asks for their size. */
  Stream<Variable> at(SourceFunction function, int at) {
    return holdersIn(function).stream()
        .filter(each -> wordAt(at).spells(each.name()))
        .filter(any -> !wordAt(before(text.words(), at)).is("sizeof"));
  }

  boolean isDeclaredAt(Variable variable, int at) {
    return variable.offset() == wordAt(at).range().start() && !wordAt(at).expanded();
  }

  /** Whether an argument that starts at the word is a copy of what the variable holds. */
  boolean isCopied(Variable variable, int at) {
    return isValue(variable, at)
        || (typeAt(variable, at) instanceof CType.Struct
            && !wordAt(before(text.words(), at)).is("&")
            && !wordAt(afterElement(at)).is("."));
  }

  /** All but a declaration that gives no value, and a read of one number. */
  boolean mayChange(Variable variable, int at) {
    int next = afterElement(at);
    if (isDeclaredAt(variable, at)) {
      return wordAt(next).is("=");
    }
    return !isValue(variable, at) || CHANGES.contains(wordAt(next).text());
  }

  /** Whether the word and its subscripts give a number, and not its place. */
  private boolean isValue(Variable variable, int at) {
    return isNumber(typeAt(variable, at))
        && !List.of("&", "++", "--").contains(wordAt(before(text.words(), at)).text());
  }

  private CType typeAt(Variable variable, int at) {
    CType type = variable.type();
    for (int next = at + 1; wordAt(next).is("["); next = closing(next) + 1) {
      type =
          type instanceof CType.Pointer pointer
              ? pointer.target()
              : type instanceof CType.Array array ? array.element() : type;
    }
    return type;
  }

  private int afterElement(int at) {
    int next = at + 1;
    while (wordAt(next).is("[") || wordAt(next).is(")")) {
      next = (wordAt(next).is("[") ? closing(next) : next) + 1;
    }
    return next;
  }

  /** The word before another, and before the parentheses that open there. */
  private static int before(List<Word> words, int at) {
    int before = at - 1;
    while (before > 0 && words.get(before).is("(")) {
      before--;
    }
    return before;
  }

  private int closing(int open) {
    return CodeletText.closing(text.words(), open);
  }

  private Word wordAt(int at) {
    return text.words().get(at);
  }

  private static boolean isNumber(CType type) {
    return type instanceof CType.Integral || type instanceof CType.Floating;
  }
}
