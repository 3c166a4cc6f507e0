package heddle.directives;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import heddle.directives.Grammar.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Parses what follows the keyword of one clause. */
final class ClauseParser {
  private static final ImmutableMap<String, Clause.Key> MAP_TYPES =
      ImmutableMap.of(
          "to", Clause.Key.COPY_IN,
          "from", Clause.Key.COPY_OUT,
          "tofrom", Clause.Key.COPY,
          "alloc", Clause.Key.CREATE,
          "release", Clause.Key.RELEASE,
          "delete", Clause.Key.DELETE);
  private static final ImmutableSet<String> OPERATORS =
      ImmutableSet.of("+", "-", "*", "&", "|", "^", "&&", "||", "min", "max");

  /** Those that leave a clause's meaning as its key gives it. */
  private static final ImmutableSet<String> PLAIN_MODIFIERS =
      ImmutableSet.of("always", "close", "conditional", "readonly", "default");

  private final Cursor in;
  private final TermParser terms;
  private final Notation notation;
  private final List<String> words = new ArrayList<>();
  private final List<Item> items = new ArrayList<>();
  private final List<Term> arguments = new ArrayList<>();

  ClauseParser(Cursor in, Notation notation) {
    this.in = in;
    this.terms = new TermParser(in);
    this.notation = notation;
  }

  /** The clause whose keyword is at a position, and has just been taken. */
  Clause parse(int start, Clause.Key given, Shape shape) throws Malformed {
    String name = in.get(start).text();
    // CAPS's compilers number the dimensions of a grid: gang[1], num_workers[0](8).
    if (notation == Notation.OPENACC
        && (name.contains("gang") || name.contains("worker"))
        && in.accept("[")) {
      words.add("[" + terms.term().text() + "]");
      in.expect("]");
    }
    Clause.Key key = given;
    if (shape == Shape.ANY && in.sees("(")) {
      in.skipGroup();
    } else if (shape != Shape.BARE
        && shape != Shape.ANY
        && (shape != Shape.TERMS || in.sees("("))) {
      int open = in.position();
      in.expect("(");
      key = inside(given, shape);
      if (key == Clause.Key.UNSUPPORTED) {
        in.moveTo(open);
        in.skipGroup();
        name = in.textFrom(start);
      } else {
        in.expect(")");
      }
    }
    return new Clause(
        key,
        name,
        List.copyOf(words),
        List.copyOf(items),
        List.copyOf(arguments),
        in.textFrom(start),
        in.rangeFrom(start));
  }

  private Clause.Key inside(Clause.Key key, Shape shape) throws Malformed {
    switch (shape) {
      case ITEMS, MAP, REDUCTION -> {
        return list(key, shape);
      }
      case LINEAR -> {
        if (in.peek(1).equals("(")) {
          return Clause.Key.UNSUPPORTED;
        }
        items();
        if (in.accept(":")) {
          arguments.add(terms.term());
        }
      }
      case TERMS -> {
        do {
          modifiers(false);
          arguments.add(
              in.sees("*") && !in.peek(1).isEmpty() && ",)".contains(in.peek(1))
                  ? star()
                  : terms.term());
        } while (in.accept(",") || in.accept(":"));
      }
      case SPAN -> {
        arguments.add(terms.term());
        in.expect(":");
        arguments.add(terms.term());
      }
      case WORDS -> {
        do {
          words.add(in.word("a keyword"));
        } while (in.accept(":"));
      }
      case SCHEDULE -> {
        modifiers(true);
        if (!List.of("static", "dynamic", "guided", "auto", "runtime").contains(in.peek(0))) {
          throw in.expected("a kind of schedule");
        }
        words.add(in.word("a kind of schedule"));
        if (in.accept(",")) {
          arguments.add(terms.term());
        }
      }
      case TERM, CONDITION -> {
        modifiers(shape == Shape.CONDITION);
        if (shape == Shape.TERM && !words.stream().allMatch(word -> word.startsWith("["))) {
          return Clause.Key.UNSUPPORTED;
        }
        arguments.add(terms.term());
      }
      case BARE, ANY -> throw new IllegalArgumentException(shape + " has no arguments");
    }
    return key;
  }

  private Clause.Key list(Clause.Key given, Shape shape) throws Malformed {
    if (in.peek(1).equals("(")
        || (in.peek(3).equals("(") && shape == Shape.MAP && in.peek(1).equals(","))) {
      return Clause.Key.UNSUPPORTED;
    }
    int first = in.position();
    modifiers(true);
    Clause.Key key = given;
    List<String> modifiers = words;
    if (shape == Shape.REDUCTION) {
      if (words.isEmpty()) {
        throw in.expected("an operator and ':'");
      }
      String operator = Iterables.getLast(words);
      if (!OPERATORS.contains(operator) && !in.get(in.position() - 2).isWord()) {
        throw new Malformed(
            in.rangeFrom(first), "'" + operator + "' is no operator of a reduction");
      }
      key = OPERATORS.contains(operator) ? key : Clause.Key.UNSUPPORTED;
      modifiers = words.subList(0, words.size() - 1);
    } else if (shape == Shape.MAP && !words.isEmpty()) {
      String type = Iterables.getLast(words);
      if (MAP_TYPES.containsKey(type)) {
        key = MAP_TYPES.getOrDefault(type, key);
        modifiers = words.subList(0, words.size() - 1);
      } else if (!PLAIN_MODIFIERS.contains(type) && !type.equals("present")) {
        throw new Malformed(in.rangeFrom(first), "'" + type + "' is no type of a map");
      }
    }
    items();
    return PLAIN_MODIFIERS.containsAll(modifiers) ? key : Clause.Key.UNSUPPORTED;
  }

  private void items() throws Malformed {
    do {
      items.add(terms.item(notation.isInclusive()));
    } while (in.accept(","));
  }

  /** Takes the words or the operator before a colon, if there is one. */
  private void modifiers(boolean several) {
    int start = in.position();
    List<String> found = new ArrayList<>();
    while (!in.isDone() && !"()[?:".contains(in.peek(0)) && (several || found.isEmpty())) {
      if (!in.sees(",")) {
        found.add(in.peek(0));
      }
      in.moveTo(in.position() + 1);
    }
    if (!found.isEmpty()
        && (several || (in.get(start).isWord() && in.get(start).variable().isEmpty()))
        && in.accept(":")) {
      words.addAll(found);
    } else {
      in.moveTo(start);
    }
  }

  private Term star() throws Malformed {
    return new Term(
        Term.Form.NAME,
        "*",
        List.of(),
        Optional.empty(),
        Optional.empty(),
        "*",
        in.next("'*'").range());
  }
}
