package heddle.affine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import heddle.affine.Skeleton.Piece;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.scalars.Liveness;
import heddle.syntax.Outline;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides how each variable that a nest declares or assigns gets from one statement to another,
 * once they are no longer neighbours.
 *
 * <ul>
 *   <li>A <em>definition</em> depends only on counters and on what the nest never writes. It is
 *       repeated before each statement that needs it.
 *   <li>Statements that pass a value within one iteration, with no axis between them, stay
 *       together.
 *   <li>A number that an iteration passes across an inner axis is expanded.
 *   <li>Any other number is <em>shared</em>, and orders its statements as memory does.
 * </ul>
 */
final class Temporaries {
  final List<Outline.Part> definitions = new ArrayList<>();
  final List<Expansion> expansions = new ArrayList<>();

  /** By the number of a piece, the variables of which it needs no one else's value. */
  final SetMultimap<Integer, Variable> privates = LinkedHashMultimap.create();

  private final Study study;
  private final Body body;
  private final Skeleton skeleton;
  private final Tables tables;
  private final List<Piece> pieces;
  private final ListMultimap<Integer, Instruction> uses =
      MultimapBuilder.treeKeys().arrayListValues().build();
  private final Map<Variable, Integer> registers = new HashMap<>();
  private final Set<Variable> changing = new HashSet<>();

  /** The pieces that stay with the one before them. */
  private final BitSet joined = new BitSet();

  Temporaries(Study study, Skeleton skeleton, Tables tables) throws Refusal {
    this.tables = tables;
    this.study = study;
    this.body = study.subject().body();
    this.skeleton = skeleton;
    this.pieces = skeleton.pieces;
    for (Instruction use : body.instructions()) {
      if (body.registerOf(use) >= 0 && study.range().contains(use.offset())) {
        uses.put(body.registerOf(use), use);
      }
    }
    for (int register : uses.keySet()) {
      Optional<Variable> variable = body.slot(register).variable();
      if (variable.isEmpty()) {
        checkConfined(uses.get(register));
      } else if (!storesOf(register).isEmpty()) {
        registers.put(variable.get(), register);
        changing.add(variable.get());
      }
    }
    pieces.forEach(piece -> changing.addAll(piece.part().declared()));
    pieces.stream().filter(this::isDefinition).forEach(this::define);
    for (Variable variable :
        pieces.stream().flatMap(piece -> piece.part().mentions().stream()).distinct().toList()) {
      if (changing.contains(variable)) {
        settle(variable);
      }
    }
  }

  /** The runs of pieces that make up the steps, by their numbers. */
  List<List<Integer>> runs() {
    List<List<Integer>> runs = new ArrayList<>();
    for (int i = 0; i < pieces.size(); i++) {
      if (joined.get(i)) {
        Iterables.getLast(runs).add(i);
      } else if (joined.get(i + 1) || !definitions.contains(pieces.get(i).part())) {
        runs.add(new ArrayList<>(List.of(i)));
      }
    }
    return runs;
  }

  /** The loads and stores, in some text, of a variable that the nest assigns. */
  List<Instruction> usesOf(Variable variable, Range text) {
    return changing.contains(variable) && registers.containsKey(variable)
        ? uses.get(registers.get(variable)).stream()
            .filter(use -> text.contains(use.offset()))
            .toList()
        : List.of();
  }

  boolean isUnread(Variable variable, Range text) {
    return registers.containsKey(variable)
        && uses.get(registers.get(variable)).stream()
            .noneMatch(use -> use.opcode() == Opcode.LOAD && text.contains(use.offset()));
  }

  /** The compiler's own slots pass nothing from one statement to another. */
  private void checkConfined(List<Instruction> all) throws Refusal {
    boolean confined =
        all.stream().allMatch(use -> use.opcode() == all.get(0).opcode())
            || pieces.stream()
                .map(piece -> piece.part().range())
                .anyMatch(text -> all.stream().allMatch(use -> text.contains(use.offset())));
    if (!confined) {
      throw unsupported("a value without a name");
    }
  }

  private List<Instruction> storesOf(int register) {
    return uses.get(register).stream().filter(use -> use.opcode() == Opcode.STORE).toList();
  }

  private boolean isDefinition(Piece piece) {
    Outline.Part part = piece.part();
    return part.cheap()
        && part.declared().stream()
            .allMatch(own -> registers.containsKey(own) && storesOf(registers.get(own)).size() == 1)
        && part.mentions().stream()
            .filter(other -> !part.declared().contains(other) && !counts(other, piece))
            .noneMatch(changing::contains)
        && study.accessesUnder(part.range()).stream()
            .noneMatch(read -> tables.isWritten(read.base()));
  }

  private void define(Piece piece) {
    definitions.add(piece.part());
    piece.part().declared().forEach(changing::remove);
  }

  private static boolean counts(Variable variable, Piece piece) {
    return piece.axes().stream().anyMatch(axis -> axis.counter().equals(variable));
  }

  private void settle(Variable variable) throws Refusal {
    List<Integer> users =
        IntStream.range(0, pieces.size())
            .filter(i -> pieces.get(i).part().mentions().contains(variable))
            .filter(i -> !counts(variable, pieces.get(i)))
            .boxed()
            .toList();
    if (!registers.containsKey(variable)) {
      if (!join(users)) {
        throw unsupported("`" + variable.name() + "`, which several loops share");
      }
      return;
    }
    ListMultimap<Optional<Axis>, Integer> byOwner =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    users.forEach(i -> byOwner.put(ownerOf(variable, pieces.get(i)), i));
    for (Optional<Axis> owner : byOwner.keySet()) {
      List<Integer> group = byOwner.get(owner);
      List<Axis> around = pieces.get(group.get(0)).axes();
      if (owner.equals(Optional.of(Iterables.getLast(around))) && join(group)) {
        privates.put(group.get(0), variable);
      } else if (!skeleton.types.containsKey(variable)
          || group.stream().anyMatch(i -> isFolded(variable, pieces.get(i)))) {
        throw unsupported("`" + variable.name() + "`, which several loops share");
      } else if (owner.isPresent()) {
        List<Axis> axes = around.subList(0, around.indexOf(owner.get()) + 1);
        expansions.add(Expansion.over(variable, axes, Optional.empty()));
      }
    }
  }

  /** Whether a piece names a variable and the IR shows no use, as of a constant. */
  private boolean isFolded(Variable variable, Piece piece) {
    return !piece.part().declared().contains(variable)
        && usesOf(variable, piece.part().range()).isEmpty();
  }

  /** The innermost axis around a piece that no value of a variable enters, crosses or leaves. */
  private Optional<Axis> ownerOf(Variable variable, Piece piece) {
    int register = requireNonNull(registers.get(variable));
    Liveness liveness = new Liveness(body, register);
    for (int depth = piece.axes().size() - 1; depth >= 0; depth--) {
      Axis axis = piece.axes().get(depth);
      Range text = axis.site().source().range();
      if (text.contains(variable.offset())
          || (storesOf(register).stream().anyMatch(store -> text.contains(store.offset()))
              && !liveness.isReadBeforeSet(axis.site().blocks())
              && !liveness.isReadAfter(axis.site().blocks()))) {
        return Optional.of(axis);
      }
    }
    return Optional.empty();
  }

  /** Keeps some pieces together, if no axis starts or ends between them. */
  private boolean join(List<Integer> group) {
    int first = group.get(0);
    int last = Iterables.getLast(group);
    if (pieces.get(first).row() != pieces.get(last).row()) {
      return false;
    }
    joined.set(first + 1, last + 1);
    return true;
  }

  private static Refusal unsupported(String what) {
    return new Refusal(Cause.UNSUPPORTED.at(-1, what));
  }
}
