package heddle.simulation;

import heddle.directives.Clause;
import heddle.probes.Occurrence;
import heddle.probes.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One thread's stay in a construct. */
final class Visit {
  /** Some bytes of memory that a clause names. */
  record Section(long from, long to) {}

  final Occurrence at;
  final Scope scope;
  final @Nullable Visit outer;

  /** The values of its clauses, by their indices. */
  final Map<Integer, Long> arguments;

  /** Its sections, by their indices among the scope's data. */
  final Map<Integer, Section> sections;

  /** Whether its thread was made for it. */
  final boolean member;

  final List<Privates.Binding> bindings = new ArrayList<>();

  /** Its {@link Strand#shares}, if it shares out work; else -1. */
  int share = -1;

  /** Whether its thread has run the last iteration or section. */
  boolean last;

  int sectionsSeen;
  boolean tookDevice;
  @Nullable Walk walk;

  Visit(Occurrence at, @Nullable Visit outer) {
    this.at = at;
    this.scope = at.scope();
    this.outer = outer;
    this.arguments = new HashMap<>();
    this.sections = new HashMap<>();
    this.member = false;
  }

  /** The visit of a thread that another visit makes. */
  Visit(Visit parent) {
    this.at = parent.at;
    this.scope = parent.scope;
    this.outer = parent;
    this.arguments = parent.arguments;
    this.sections = parent.sections;
    this.member = true;
  }

  OptionalLong argument(Clause.Key key) {
    return scope.construct().clause(key).map(this::argument).orElse(OptionalLong.empty());
  }

  OptionalLong argument(Clause clause) {
    Long value = arguments.get(scope.construct().clauses().indexOf(clause));
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }

  /**
   * Whether no {@code if} clause switches off a part of its directive, such as {@code parallel}.
   */
  boolean allows(String part) {
    for (Clause clause : scope.construct().clauses()) {
      if (clause.key() == Clause.Key.IF
          && (clause.words().isEmpty() || clause.words().contains(part))
          && argument(clause).orElse(1) == 0) {
        return false;
      }
    }
    return true;
  }
}
