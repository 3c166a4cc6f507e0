package heddle.probes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Constructs;
import heddle.directives.Item;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Syntax;
import heddle.syntax.Variable;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A file with probes in place of its directives, and the way back to its offsets. Clang thus
 * compiles the expressions in the clauses, and the flow of control shows each barrier.
 *
 * <p>A construct becomes <code>{ BEGIN; ARGUMENT...; SECTION...; ENTER; statement LEAVE; }</code>.
 */
public final class ProbedText {
  private static final ImmutableSet<Clause.Key> EVALUATED =
      ImmutableSet.of(
          Clause.Key.IF,
          Clause.Key.NUM_THREADS,
          Clause.Key.NUM_GANGS,
          Clause.Key.NUM_WORKERS,
          Clause.Key.VECTOR_LENGTH,
          Clause.Key.SCHEDULE,
          Clause.Key.DIST_SCHEDULE,
          Clause.Key.SAFELEN,
          Clause.Key.LINEAR);

  private static final ImmutableSet<Kind> DECLARATIVE =
      ImmutableSet.of(Kind.THREADPRIVATE, Kind.DECLARE, Kind.END_DECLARE, Kind.ROUTINE, Kind.CACHE);

  /** {@code closes} is the id of the scope that it ends, or -1. */
  private record Edit(Range range, String text, int closes) {}

  private final SourceText source;
  private final Syntax syntax;
  private final Constructs constructs;
  private final List<Construct> declarations;
  private final List<Scope> scopes = new ArrayList<>();
  private final List<Range> statements = new ArrayList<>();
  private final Map<Integer, Integer> ends = new HashMap<>();
  private final List<Construct> unprobed = new ArrayList<>();
  private final List<Edit> edits = new ArrayList<>();

  /** By where they start in this text, the runs of the original that it is made of. */
  private final NavigableMap<Integer, Range> runs = new TreeMap<>();

  private final byte[] bytes;

  public ProbedText(SourceText source, Syntax syntax, Constructs constructs) {
    this.source = source;
    this.syntax = syntax;
    this.constructs = constructs;
    this.declarations = constructs.all().filter(each -> each.is(Kind.DECLARE)).toList();
    insert(source.start(), (syntax.cpp() ? "extern \"C\" " : "") + Probe.DECLARATION + "\n", -1);
    constructs.roots().forEach(root -> add(root, Optional.empty(), root.statement()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int done = 0;
    edits.sort(Comparator.comparingInt(edit -> edit.range.start()));
    for (Edit edit : edits) {
      copy(new Range(done, edit.range.start()), out);
      ends.put(edit.closes, out.size());
      out.writeBytes(edit.text.getBytes(UTF_8));
      done = edit.range.end();
    }
    copy(new Range(done, source.length()), out);
    this.bytes = out.toByteArray();
  }

  private void copy(Range run, ByteArrayOutputStream out) {
    runs.put(out.size(), run);
    out.writeBytes(source.bytes(run));
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  public SourceText source() {
    return source;
  }

  public Constructs constructs() {
    return constructs;
  }

  public List<Scope> scopes() {
    return List.copyOf(scopes);
  }

  /** The constructs that do something, and that no probe can stand for. */
  public List<Construct> unprobed() {
    return List.copyOf(unprobed);
  }

  /** The original's offset of one in this text; -1 stays. */
  public int original(int offset) {
    Map.Entry<Integer, Range> run = runs.floorEntry(offset);
    return run == null
        ? -1
        : Math.min(run.getValue().start() + offset - run.getKey(), run.getValue().end());
  }

  /** The part of this text that a scope governs. */
  Range codeOf(Scope scope) {
    Range statement = statements.get(scope.id());
    return statement.start() == statement.end()
        ? new Range(0, 0)
        : new Range(moved(statement.start()), requireNonNull(ends.get(scope.id())));
  }

  private int moved(int offset) {
    return runs.entrySet().stream()
        .filter(run -> run.getValue().end() > offset)
        .map(run -> run.getKey() + Math.max(0, offset - run.getValue().start()))
        .findFirst()
        .orElse(bytes.length);
  }

  /** Whether a variable of this text is one that a clause of the original names. */
  boolean isSame(Variable own, Variable named) {
    return own.name().equals(named.name()) && original(own.offset()) == named.offset();
  }

  /** Whether a {@code declare} keeps a variable of this text on the device. */
  public boolean isResident(Variable own) {
    int offset = original(own.offset());
    return declarations.stream()
        .anyMatch(
            declare ->
                (own.storage() != Variable.Storage.AUTOMATIC
                        && declare.statement().filter(text -> text.contains(offset)).isPresent())
                    || declare.clauses().stream()
                        .flatMap(clause -> clause.items().stream())
                        .filter(item -> item.extents().isEmpty())
                        .flatMap(item -> item.variable().stream())
                        .anyMatch(named -> isSame(own, named)));
  }

  /** Whether the file requires a device that shares the host's memory. */
  public boolean sharesMemory() {
    return unprobed.stream()
        .anyMatch(
            each ->
                each.name().equals("omp requires")
                    && source.text(each.directive()).contains("unified_shared_memory"));
  }

  private void add(Construct construct, Optional<Scope> parent, Optional<Range> statement) {
    Range directive = construct.directive();
    boolean declares = construct.kinds().stream().anyMatch(DECLARATIVE::contains);
    boolean inFunction =
        syntax.functions().stream().anyMatch(function -> function.range().contains(directive));
    boolean inMacro = statement.filter(code -> code.start() < directive.end()).isPresent();
    if (declares || !inFunction || inMacro) {
      if (!declares || construct.unsupported().isPresent() || movesData(construct)) {
        unprobed.add(construct);
      }
      construct.children().forEach(child -> add(child, parent, child.statement()));
      return;
    }
    Scope scope = new Scope(scopes.size(), construct, parent);
    scopes.add(scope);
    statements.add(statement.orElse(new Range(0, 0)));
    // A macro may give several pragmas, and any of them may be another compiler's.
    boolean line = source.at(directive.start()) == '#';
    edits.add(
        new Edit(
            line ? directive : new Range(directive.start(), directive.start()),
            opening(scope),
            -1));
    if (construct.is(Kind.SECTIONS) && source.at(statement.orElseThrow().start()) == '{') {
      addSections(scope, statement.orElseThrow());
    } else {
      construct.children().forEach(child -> add(child, Optional.of(scope), child.statement()));
    }
    insert(
        statement.orElse(directive).end(),
        (scope.picksOne() ? " } " : " ")
            + new Probe(scope.id(), Probe.Kind.LEAVE, 0).call()
            + "; }",
        scope.id());
  }

  private static boolean movesData(Construct construct) {
    return construct.clauses().stream().anyMatch(clause -> clause.key().isData());
  }

  /** A section runs up to the next, and the first needs no directive. */
  private void addSections(Scope sections, Range block) {
    Construct whole = sections.construct();
    Construct current =
        new Construct(
            whole.notation(),
            "omp section",
            List.of(Kind.SECTION),
            List.of(),
            new Range(block.start() + 1, block.start() + 1),
            Optional.empty(),
            Optional.empty(),
            List.of());
    List<Construct> inside = new ArrayList<>();
    for (Construct child : whole.children()) {
      if (child.is(Kind.SECTION)) {
        addSection(sections, current, inside, child.directive().start());
        current = child;
        inside = new ArrayList<>(child.children());
      } else {
        inside.add(child);
      }
    }
    addSection(sections, current, inside, block.end() - 1);
  }

  private void addSection(Scope sections, Construct section, List<Construct> inside, int end) {
    Optional<Range> code = Optional.of(new Range(section.directive().end(), end));
    add(
        new Construct(
            section.notation(),
            section.name(),
            section.kinds(),
            section.clauses(),
            section.directive(),
            code,
            Optional.empty(),
            inside),
        Optional.of(sections),
        code);
  }

  private void insert(int offset, String text, int closes) {
    edits.add(new Edit(new Range(offset, offset), text, closes));
  }

  private static String opening(Scope scope) {
    StringBuilder text =
        new StringBuilder("{ " + new Probe(scope.id(), Probe.Kind.BEGIN, 0).call());
    List<Clause> clauses = scope.construct().clauses();
    for (int i = 0; i < clauses.size(); i++) {
      Clause clause = clauses.get(i);
      if (EVALUATED.contains(clause.key()) && clause.arguments().size() == 1) {
        String value = clause.arguments().get(0).text();
        String number = (clause.key() == Clause.Key.IF ? "!!(" : "(long long)(") + value + ")";
        text.append("; ")
            .append(new Probe(scope.id(), Probe.Kind.ARGUMENT, i).call(number, "0", "0"));
      }
    }
    List<Scope.Datum> data = scope.data();
    for (int i = 0; i < data.size(); i++) {
      Item item = data.get(i).item();
      if (!(item.extents().isEmpty() && item.variable().isPresent()) && isContiguous(item)) {
        text.append("; ").append(sectionOf(item, new Probe(scope.id(), Probe.Kind.SECTION, i)));
      }
    }
    String enter = new Probe(scope.id(), Probe.Kind.ENTER, 0).call();
    return text + (scope.picksOne() ? "; if (" + enter + ") { " : "; " + enter + "; ");
  }

  /** False where the rows of a section are reached through pointers, or might be. */
  static boolean isContiguous(Item item) {
    Optional<CType> type = item.variable().map(Variable::type);
    for (int i = 0; i < item.extents().size(); i++) {
      CType level = type.orElse(null);
      if (level instanceof CType.Reference reference) {
        level = reference.target();
      }
      if (level instanceof CType.Array array) {
        type = Optional.of(array.element());
      } else if (i > 0 || item.extents().get(0).length().isEmpty()) {
        return false;
      } else {
        type = level instanceof CType.Pointer to ? Optional.of(to.target()) : Optional.empty();
      }
    }
    return true;
  }

  private static String sectionOf(Item item, Probe probe) {
    String first = "(" + item.base().text() + ")";
    String last = first;
    String count = null;
    for (Item.Extent extent : item.extents()) {
      String start = "(long long)(" + extent.start().text() + ")";
      String length =
          extent.length().isPresent()
              ? "(long long)(" + extent.length().get().text() + ")"
              : "((long long)(sizeof " + first + " / sizeof " + first + "[0]) - " + start + ")";
      count = count == null ? length : count;
      first += "[" + start + "]";
      last += "[" + start + " + " + length + " - 1]";
    }
    return probe.call(
        item.extents().isEmpty() ? "1" : requireNonNull(count), "&" + first, "&" + last + " + 1");
  }
}
