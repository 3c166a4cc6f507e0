package heddle.directives;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import heddle.directives.Constructs.Mistake;
import heddle.directives.Hmpp.Kind;
import heddle.directives.Hmpp.Property;
import heddle.directives.Hmpp.Selector;
import heddle.directives.Hmpp.Setting;
import heddle.directives.Hmpp.Value;
import heddle.syntax.Directive;
import heddle.syntax.Lexeme;
import heddle.syntax.Range;
import heddle.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads both spellings of HMPP. */
public final class HmppParser {
  private static final ImmutableMap<String, String> BACKENDS =
      ImmutableMap.<String, String>builder()
          .put("cuda", "cuda")
          .put("opencl", "cuda")
          .put("cal", "cuda")
          .put("brook", "cuda")
          .put("openmp", "openmp")
          .put("sse", "openmp")
          .put("cell", "openmp")
          .put("c", "openmp")
          .put("worker", "worker")
          .put("mpi", "mpi")
          .buildOrThrow();
  private static final ImmutableMap<String, Property> FIRST_SPELLING =
      ImmutableMap.of(
          "input", Property.IN,
          "output", Property.OUT,
          "inout", Property.INOUT,
          "calleearg", Property.NAMED);
  private static final ImmutableMap<String, Property> DIRECTIONS =
      ImmutableMap.of(
          "in", Property.IN, "out", Property.OUT, "inout", Property.INOUT, "none", Property.NAMED);
  private static final ImmutableMap<String, Property> TRANSFERS =
      ImmutableMap.of(
          "atcall", Property.NAMED,
          "auto", Property.NAMED,
          "manual", Property.MANUAL,
          "atfirstcall", Property.CONSTANT);
  private static final ImmutableSet<String> BARE_CLAUSES = ImmutableSet.of("asynchronous", "const");

  private final Cursor in;
  private final List<Setting> settings = new ArrayList<>();
  private final List<String> backends = new ArrayList<>();
  private Optional<Value> condition = Optional.empty();
  private boolean asynchronous;
  private boolean constant;

  /** The directives of a file in order, and those that are malformed. */
  public record Parsed(List<Hmpp> directives, List<Mistake> mistakes) {}

  private HmppParser(List<Lexeme> tokens) {
    this.in = new Cursor(tokens);
  }

  /** Whether a line is of HMPP or a hint for its code generator, also if this build skips it. */
  public static boolean isHmpp(Directive line) {
    return line.name().equals("pragma")
        && Ascii.toLowerCase(line.argument()).matches("(?s)hmpp(cg)?\\b.*");
  }

  public static Parsed parse(Syntax syntax) {
    List<Directive> lines =
        syntax.directives().stream()
            .filter(line -> isHmpp(line) && !line.tokens().isEmpty())
            .toList();
    List<Hmpp> directives = new ArrayList<>();
    List<Mistake> mistakes = new ArrayList<>();
    for (int first = 0, end; first < lines.size(); first = end) {
      end = first + 1;
      while (end < lines.size() && continues(lines.get(end - 1), lines.get(end))) {
        end++;
      }
      try {
        directives.add(joined(lines.subList(first, end)));
      } catch (Malformed e) {
        mistakes.add(new Mistake(e.offset(), String.valueOf(e.getMessage())));
      }
    }
    return new Parsed(List.copyOf(directives), List.copyOf(mistakes));
  }

  private static boolean continues(Directive line, Directive next) {
    return Iterables.getLast(line.tokens()).is("&")
        && next.tokens().size() > 1
        && next.tokens().get(1).is("&");
  }

  private static Hmpp joined(List<Directive> lines) throws Malformed {
    List<Lexeme> tokens = new ArrayList<>();
    for (Directive line : lines) {
      if (!line.alone()) {
        throw new Malformed(line.range(), "a macro can't hold both an HMPP directive and code");
      }
      int skipped = tokens.isEmpty() ? 0 : 2;
      if (skipped > 0) {
        tokens.remove(tokens.size() - 1);
      }
      tokens.addAll(line.tokens().subList(skipped, line.tokens().size()));
    }
    return new HmppParser(tokens).directive(lines.stream().map(Directive::range).toList());
  }

  private Hmpp directive(List<Range> lines) throws Malformed {
    in.word("a dialect");
    String group = "";
    if (in.accept("<")) {
      group = in.word("the name of a group");
      in.expect(">");
    }
    boolean labelled = kindOf(in.peek(1)).isPresent() || kindOf(in.peek(0)).isEmpty();
    String label = labelled ? in.word("a label or an HMPP directive") : "";
    Kind kind = kindOf(in.peek(0)).orElseThrow(() -> in.expected("an HMPP directive"));
    if (label.isEmpty() && (kind == Kind.CODELET || kind == Kind.CALLSITE)) {
      throw in.expected("a label");
    }
    in.word("a directive");
    while (!in.isDone()) {
      if (in.accept(",") || in.accept(";")) {
        continue;
      }
      if (kind == Kind.MAPBYNAME) {
        add(List.of(named(in.word("a name"))), Property.NAMED);
      } else {
        clause();
      }
    }
    if (constant) {
      add(settings.stream().flatMap(each -> each.selectors().stream()).toList(), Property.CONSTANT);
    }
    return new Hmpp(
        kind,
        lines,
        group,
        label,
        List.copyOf(settings),
        backends.stream().distinct().toList(),
        condition,
        asynchronous);
  }

  private static Optional<Kind> kindOf(String word) {
    return Enums.getIfPresent(Kind.class, Ascii.toUpperCase(word)).toJavaUtil();
  }

  private String keyword(String wanted) throws Malformed {
    return Ascii.toLowerCase(in.word(wanted));
  }

  private Malformed unknown(String what) {
    Lexeme last = in.get(in.position() - 1);
    return new Malformed(last.range(), "HMPP has no " + what + " '" + last.text() + "'");
  }

  private <T> T oneOf(Map<String, T> choices, String what) throws Malformed {
    return Optional.ofNullable(choices.get(keyword("a " + what))).orElseThrow(() -> unknown(what));
  }

  private void add(List<Selector> selectors, Property property, Value... values) {
    settings.add(new Setting(selectors, property, List.of(values)));
  }

  private void clause() throws Malformed {
    String word = keyword("a clause");
    switch (word) {
      case "asynchronous" -> asynchronous = true;
      case "const" -> constant = true;
      case "args", "data" -> property(selectors(word.equals("data")));
      case "cond" -> {
        in.expect("=");
        condition = Optional.of(value());
      }
      case "target" -> {
        in.expect("=");
        do {
          backends.add(oneOf(BACKENDS, "target"));
        } while (in.accept(":"));
      }
      case "advancedload" -> {
        in.expect(":");
        oneOf(Map.of("calleearg", ""), "clause");
        add(names(), Property.PRELOADED);
      }
      default -> {
        Property property =
            Optional.ofNullable(FIRST_SPELLING.get(word)).orElseThrow(() -> unknown("clause"));
        add(names(), property);
      }
    }
  }

  private static Selector named(String name) {
    return new Selector("", name, 0, -1, false);
  }

  /** A comma also ends the clause, if another follows. */
  private List<Selector> names() throws Malformed {
    in.expect("=");
    List<Selector> names = new ArrayList<>();
    do {
      names.add(named(in.word("a parameter")));
    } while (!in.peek(1).isEmpty()
        && !BARE_CLAUSES.contains(Ascii.toLowerCase(in.peek(1)))
        && !List.of("=", ":", "[").contains(in.peek(2))
        && (in.accept(",") || in.accept(";")));
    return names;
  }

  private List<Selector> selectors(boolean ofCaller) throws Malformed {
    in.expect("[");
    List<Selector> selectors = new ArrayList<>();
    do {
      String label = "";
      if (in.peek(1).startsWith(":")) {
        label = in.next("a label").text().replace("*", "");
        if (!in.accept(":", ":")) {
          in.expect("::");
        }
      }
      if (in.accept("*")) {
        selectors.add(new Selector(label, "", 0, Integer.MAX_VALUE, false));
      } else if (in.seesWord()) {
        selectors.add(new Selector(label, in.word("a name"), 0, -1, ofCaller));
      } else {
        int first = position();
        selectors.add(new Selector(label, "", first, in.accept("-") ? position() : first, false));
      }
    } while (in.accept(",") || in.accept(";"));
    in.expect("]");
    return selectors;
  }

  private int position() throws Malformed {
    Integer number = Ints.tryParse(in.peek(0));
    if (number == null) {
      throw in.expected("a parameter or its position");
    }
    in.next("a position");
    return number;
  }

  private void property(List<Selector> selectors) throws Malformed {
    add(selectors, Property.NAMED);
    if (!in.accept(".")) {
      return;
    }
    String word = keyword("a property");
    switch (word) {
      case "mirror" -> flag(selectors, Property.MIRROR);
      case "const" -> flag(selectors, Property.CONSTANT);
      case "advancedload", "noupdate" -> flag(selectors, Property.PRELOADED);
      case "io", "transfer" -> {
        in.expect("=");
        add(selectors, word.equals("io") ? oneOf(DIRECTIONS, "direction") : oneOf(TRANSFERS, word));
      }
      case "hostdata", "addr" -> {
        in.expect("=");
        text();
      }
      case "as" -> {
        in.expect("=");
        String type = text();
        add(selectors, Property.AS, new Value(type, List.of(type)));
      }
      case "size" -> {
        in.expect("=");
        in.expect("{");
        List<Value> extents = new ArrayList<>();
        do {
          extents.add(value());
        } while (in.accept(",") || in.accept(";"));
        in.expect("}");
        add(selectors, Property.SIZE, extents.toArray(Value[]::new));
      }
      default -> throw unknown("property");
    }
  }

  private void flag(List<Selector> selectors, Property property) throws Malformed {
    if (!in.accept("=") || oneOf(Map.of("true", true, "false", false), "truth value")) {
      add(selectors, property);
    }
  }

  /** The contents of a string, or else an expression. */
  private String text() throws Malformed {
    if (!in.peek(0).startsWith("\"")) {
      return value().written();
    }
    String string = in.next("a string").text();
    return string.substring(1, Math.max(1, string.length() - 1));
  }

  private Value value() throws Malformed {
    int start = in.position();
    while (!in.isDone() && !List.of(",", ";", "}").contains(in.peek(0))) {
      if (in.sees("(")) {
        in.skipGroup();
      } else {
        in.next("a value");
      }
    }
    if (start == in.position()) {
      throw in.expected("a value");
    }
    List<String> tokens = new ArrayList<>();
    for (int at = start; at < in.position(); at++) {
      tokens.add(in.get(at).text());
    }
    return new Value(in.textFrom(start), List.copyOf(tokens));
  }
}
