package heddle.directives;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import heddle.directives.Term.Form;
import heddle.syntax.Lexeme;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Parses the expressions and the list items of clauses, by precedence climbing. */
final class TermParser {
  private static final int MAX_DEPTH = 200;

  /** The binary operators, from the loosest to the tightest. */
  private static final ImmutableList<ImmutableSet<String>> LEVELS =
      ImmutableList.of(
          ImmutableSet.of("||"),
          ImmutableSet.of("&&"),
          ImmutableSet.of("|"),
          ImmutableSet.of("^"),
          ImmutableSet.of("&"),
          ImmutableSet.of("==", "!="),
          ImmutableSet.of("<", "<=", ">", ">="),
          ImmutableSet.of("<<", ">>"),
          ImmutableSet.of("+", "-"),
          ImmutableSet.of("*", "/", "%"));

  private static final ImmutableSet<String> PREFIXES =
      ImmutableSet.of("+", "-", "!", "~", "*", "&", "sizeof");
  private static final ImmutableSet<String> TYPE_WORDS =
      ImmutableSet.copyOf(
          ("void char short int long float double signed unsigned bool _Bool const volatile struct"
                  + " union enum __typeof__ typeof decltype __int128")
              .split(" ", -1));

  private final Cursor in;
  private int depth;

  TermParser(Cursor in) {
    this.in = in;
  }

  Term term() throws Malformed {
    int start = in.position();
    Term test = binary(0);
    if (!in.accept("?")) {
      return test;
    }
    descend();
    Term then = term();
    in.expect(":");
    Term otherwise = term();
    depth--;
    return made(start, Form.CONDITIONAL, "?", List.of(test, then, otherwise));
  }

  /** A name with members, subscripts and sections. */
  Item item(boolean inclusive) throws Malformed {
    int start = in.position();
    if (!in.seesWord() && !in.sees("::") && !in.sees("(") && !in.sees("*")) {
      throw in.expected("a variable");
    }
    Term base = in.sees("*") ? unary() : primary();
    List<Item.Extent> extents = new ArrayList<>();
    while (in.sees("[") || (extents.isEmpty() && (in.sees(".") || in.sees("->")))) {
      if (!in.sees("[") || (extents.isEmpty() && leadsToMember())) {
        base = suffixed(start, base);
      } else {
        extents.add(extent(inclusive));
      }
    }
    return new Item(base, List.copyOf(extents), in.textFrom(start), in.rangeFrom(start));
  }

  /** Whether the subscripts that come next are followed by a member. */
  private boolean leadsToMember() {
    int ahead = 0;
    for (int open = 0; !in.peek(ahead).isEmpty() && (open > 0 || in.peek(ahead).equals("[")); ) {
      String text = in.peek(ahead++);
      open += text.equals("[") ? 1 : text.equals("]") ? -1 : 0;
    }
    return in.peek(ahead).equals(".") || in.peek(ahead).equals("->");
  }

  private Item.Extent extent(boolean inclusive) throws Malformed {
    int open = in.position();
    in.expect("[");
    Term start = in.sees(":") ? Term.number(BigInteger.ZERO, in.rangeFrom(open)) : term();
    Optional<Term> length = Optional.of(Term.number(BigInteger.ONE, start.range()));
    if (in.accept(":")) {
      length = in.sees("]") ? Optional.empty() : Optional.of(term());
      length = inclusive ? length.map(last -> last.minus(start).plus(1)) : length;
    }
    in.expect("]");
    return new Item.Extent(start, length);
  }

  private Term binary(int level) throws Malformed {
    if (level == LEVELS.size()) {
      return unary();
    }
    int start = in.position();
    Term left = binary(level + 1);
    while (LEVELS.get(level).contains(in.peek(0))) {
      String operator = in.next("an operator").text();
      left = made(start, Form.BINARY, operator, List.of(left, binary(level + 1)));
    }
    return left;
  }

  private Term unary() throws Malformed {
    int start = in.position();
    descend();
    Term term;
    if (PREFIXES.contains(in.peek(0))) {
      String operator = in.next("an operator").text();
      int open = in.position();
      Optional<String> type = operator.equals("sizeof") ? type(false) : Optional.empty();
      Term operand = type.isPresent() ? made(open, Form.TYPE, type.get(), List.of()) : unary();
      term = made(start, Form.UNARY, operator, List.of(operand));
    } else {
      Optional<String> type = type(true);
      term = type.isPresent() ? made(start, Form.CAST, type.get(), List.of(unary())) : primary();
      while (type.isEmpty() && (in.sees("[") || in.sees("(") || in.sees(".") || in.sees("->"))) {
        term = suffixed(start, term);
      }
    }
    depth--;
    return term;
  }

  private void descend() throws Malformed {
    if (++depth > MAX_DEPTH) {
      throw in.expected("an expression that is nested less deeply");
    }
  }

  /** Takes a type in parentheses. A name that is no variable's may be a typedef's. */
  private Optional<String> type(boolean cast) throws Malformed {
    int open = in.position();
    if (!in.accept("(")) {
      return Optional.empty();
    }
    boolean isType = TYPE_WORDS.contains(in.peek(0));
    if (!isType && in.seesWord() && isUnknown(in.get(in.position()))) {
      do {
        in.next("a type");
      } while (in.accept("::"));
      boolean pointer = in.sees("*");
      while (in.sees("*") || in.sees("const")) {
        in.next("a type");
      }
      isType = in.accept(")") && (pointer || !cast || startsOperand());
    }
    in.moveTo(open);
    if (!isType) {
      return Optional.empty();
    }
    in.skipGroup();
    int end = in.position();
    in.moveTo(end - 1);
    String text = in.textFrom(open + 1);
    in.moveTo(end);
    return Optional.of(text);
  }

  private static boolean isUnknown(Lexeme name) {
    return name.variable().isEmpty() && name.value().isEmpty() && !name.is("sizeof");
  }

  private boolean startsOperand() {
    return in.seesWord() || in.sees("(") || (!in.isDone() && isLiteral(in.peek(0)));
  }

  private static boolean isLiteral(String text) {
    return Character.isDigit(text.charAt(0))
        || (text.length() > 1
            && (text.startsWith(".") || text.endsWith("'") || text.endsWith("\"")));
  }

  private Term suffixed(int start, Term owner) throws Malformed {
    if (in.accept("[")) {
      Term index = term();
      in.expect("]");
      return made(start, Form.INDEX, "[]", List.of(owner, index));
    }
    if (in.accept("(")) {
      List<Term> operands = new ArrayList<>(List.of(owner));
      while (!in.accept(")")) {
        if (operands.size() > 1 && !in.accept(",")) {
          throw in.expected("',' or ')'");
        }
        operands.add(term());
      }
      return made(start, Form.CALL, owner.symbol(), operands);
    }
    Term object = owner;
    if (in.next("a member").is("->")) {
      String text = "*" + owner.text();
      object =
          new Term(
              Form.UNARY,
              "*",
              List.of(owner),
              Optional.empty(),
              Optional.empty(),
              text,
              owner.range());
    }
    String member = in.word("a member");
    return made(start, Form.MEMBER, member, List.of(object));
  }

  private Term primary() throws Malformed {
    int start = in.position();
    if (in.accept("(")) {
      Term inner = term();
      in.expect(")");
      return placed(start, inner);
    }
    if (!in.isDone() && isLiteral(in.peek(0))) {
      String text = in.next("a number").text();
      return leaf(start, Form.LITERAL, text, Optional.empty(), integer(text));
    }
    StringBuilder name = new StringBuilder(in.accept("::") ? "::" : "");
    name.append(in.word("an expression"));
    while (in.accept("::")) {
      name.append("::").append(in.word("a name"));
    }
    if (name.toString().endsWith("_cast") && in.accept("<")) {
      int type = in.position();
      while (!in.sees(">")) {
        in.next("'>'");
      }
      String text = in.textFrom(type);
      in.expect(">");
      return made(start, Form.CAST, text, List.of(primary()));
    }
    Lexeme last = in.get(in.position() - 1);
    // A qualified name can't mean the local that its last part would.
    boolean meant =
        last.text().contentEquals(name)
            || last.variable().filter(each -> each.name().endsWith(name.toString())).isPresent();
    return leaf(
        start,
        Form.NAME,
        name.toString(),
        Optional.of(last).filter(each -> meant),
        Optional.empty());
  }

  private static Optional<BigInteger> integer(String literal) {
    String digits =
        CharMatcher.anyOf("ulz").trimTrailingFrom(Ascii.toLowerCase(literal)).replace("'", "");
    int radix =
        digits.startsWith("0x")
            ? 16
            : digits.startsWith("0b") ? 2 : digits.startsWith("0") ? 8 : 10;
    String body = radix == 16 || radix == 2 ? digits.substring(2) : digits;
    return !literal.endsWith("'")
            && !body.isEmpty()
            && body.chars().allMatch(c -> Character.digit(c, radix) >= 0)
        ? Optional.of(new BigInteger(body, radix))
        : Optional.empty();
  }

  private Term leaf(
      int start, Form form, String symbol, Optional<Lexeme> name, Optional<BigInteger> value) {
    return placed(
        start,
        new Term(
            form,
            symbol,
            List.of(),
            name.flatMap(Lexeme::variable),
            value.or(() -> name.flatMap(Lexeme::value)),
            "",
            in.rangeFrom(start)));
  }

  private Term made(int start, Form form, String symbol, List<Term> operands) {
    return placed(
        start,
        new Term(
            form,
            symbol,
            List.copyOf(operands),
            Optional.empty(),
            Optional.empty(),
            "",
            in.rangeFrom(start)));
  }

  /** The term with the text of the tokens from a position on, inside the macros that give them. */
  private Term placed(int start, Term term) {
    String text = in.textFrom(start);
    List<String> macros = in.macrosFrom(start);
    Term whole =
        new Term(
            term.form(),
            term.symbol(),
            term.operands(),
            term.variable(),
            term.value(),
            macros.isEmpty() ? text : in.expansionFrom(start),
            in.rangeFrom(start));
    for (String macro : Lists.reverse(macros)) {
      whole =
          new Term(
              Form.MACRO,
              macro,
              List.of(whole),
              Optional.empty(),
              Optional.empty(),
              text,
              whole.range());
    }
    return whole;
  }
}
