package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Opcode;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gets data to a device by a deep copy, where pointers in memory lead to it that differ from one
 * iteration to the next or that a callee follows. A scan lists all that the loop reaches from its
 * pointer variables. That goes into one buffer, in which the pointers are redirected.
 */
final class Staging implements Pointers {
  private final Study study;
  private final List<DeviceText> kernels;
  private final List<Base> staged;
  private final Rewrite.Draft copy;
  private final Guard guard;
  private final Map<Base, Expression> pointers = new LinkedHashMap<>();

  Staging(
      Study study, List<DeviceText> kernels, List<Base> staged, Guard guard, Rewrite.Draft copy) {
    this.study = study;
    this.kernels = kernels;
    this.staged = staged;
    this.guard = guard;
    this.copy = copy;
  }

  /** The bases that some accesses reach from pointer variables. All others must be variables. */
  static List<Base> basesOf(List<Access> running) throws Refusal {
    Set<Base> bases = new LinkedHashSet<>();
    for (Access access : running) {
      Base base = access.base();
      if (base instanceof Base.Storage) {
        continue;
      }
      // A copy of a whole struct would take a redirected pointer to where it isn't restored.
      boolean mayCopyPointer =
          access.aliasType().isEmpty()
              && !(base.shape().element() instanceof CType.Integral
                  || base.shape().element() instanceof CType.Floating);
      if (!isPlain(base) || mayCopyPointer) {
        throw new Refusal(
            Cause.NOT_ON_DEVICE.at(access.offset(), "a pointer that is stored in memory"));
      }
      bases.add(base);
    }
    return List.copyOf(bases);
  }

  private static boolean isPlain(Base base) {
    if (base instanceof Base.Loaded loaded) {
      return loaded.type() instanceof CType.Pointer
          && !loaded.owned()
          && isPlain(loaded.address().base());
    }
    return base instanceof Base.Pointee pointee
        && pointee.variable().type() instanceof CType.Pointer
        && !pointee.variable().name().equals("this");
  }

  @Override
  public Expression to(Base base) throws Refusal {
    Expression host = guard.pointerTo(base);
    if (!staged.contains(base)) {
      return host;
    }
    Expression moved =
        new Expression.Call(
            "heddle_moved",
            List.of(
                Enforcement.STAGE,
                Expression.of("heddle_stage.device"),
                new Expression.Prefix("(__UINTPTR_TYPE__)", host)));
    return pointers.computeIfAbsent(
        base,
        unused ->
            copy.declare(
                Statement.like(
                    host, StandIns.nameFor(host, "_device"), Expression.castLike(host, moved))));
  }

  /** What gives the loop's pointer variables their values on the device, in each iteration. */
  List<Statement> rebindings() throws Refusal {
    DeviceText kernel = kernels.get(0);
    List<Statement> declarations = new ArrayList<>();
    for (Base base : staged) {
      if (base instanceof Base.Pointee root
          && kernel.uses(root.variable(), Opcode.LOAD) > 0
          && !kernel.kernel().proof().sharing().counters().containsKey(root.variable())) {
        if (!kernel.kernel().spares(root.variable().name(), study)) {
          throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "an array whose place changes"));
        }
        declarations.add(Statement.like(to(base), root.variable().name(), to(base)));
      }
    }
    return declarations;
  }

  List<String> pointers() {
    return pointers.values().stream().map(Expression::print).toList();
  }

  /** Sends the buffer as the last step of the guard, and fetches it right after the loop. */
  void travel(Profile profile) {
    guard.add(new Expression.Call("heddle_pack", List.of(Enforcement.STAGE)));
    Expression send =
        new Expression.Call("heddle_" + profile.runtime() + "_send", List.of(Enforcement.STAGE));
    guard.run(
        List.of(
            profile.outlines() ? Statement.assign(Guard.FLAG, send) : new Statement.Simple(send)));
    Statement fetch = Statement.call("heddle_" + profile.runtime() + "_fetch", Enforcement.STAGE);
    copy.after(fetch);
    copy.ifAbandoned(fetch);
  }
}
