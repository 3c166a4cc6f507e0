package heddle.loops;

import heddle.diagnostic.Cause;
import heddle.ir.Detail;
import heddle.ir.IrType;
import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.symbolic.Selection;
import heddle.symbolic.Shape;
import heddle.syntax.CType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Records loads, stores and block copies, and gives loads their values. */
final class Memory {
  /** A copy of at most this many bytes is one access, and a longer one a loop. */
  private static final int SHORT_COPY = 256;

  private final Trace trace;

  Memory(Trace trace) {
    this.trace = trace;
  }

  Value load(Value from, Detail.Memory detail, IrType type, Condition domain, int offset) {
    if (from instanceof Value.Either either) {
      trace.reach(-1, domain);
      Value then = load(either.then(), detail, type, domain.and(either.test()), offset);
      Value otherwise =
          load(either.otherwise(), detail, type, domain.and(either.test().not()), offset);
      return Integers.choose(either.test(), then, otherwise).orElseGet(() -> trace.unknown(type));
    }
    Optional<Address> address = access(from, detail, false, domain, offset);
    if (address.isEmpty()
        || address.get().base() instanceof Base.Anonymous
        || isOverwritten(address.get(), detail)) {
      return trace.unknown(type);
    }
    Optional<Selection> selection =
        Selection.at(address.get(), detail.bytes(), trace.unit.syntax());
    Optional<Value> value = selection.flatMap(found -> valueAt(address.get(), found, detail, type));
    value.ifPresent(unused -> trace.trust(address.get(), detail));
    return value.orElseGet(() -> trace.unknown(type));
  }

  private Optional<Value> valueAt(
      Address address, Selection selection, Detail.Memory detail, IrType type) {
    CType declared = selection.type();
    if (declared instanceof CType.Integral integral && selection.endsIn("size")) {
      // What is in memory is the vector's end.
      Address begin = address.plus(Poly.of(-detail.bytes()));
      trace.trust(begin, detail);
      CType pointer = Selection.at(begin, detail.bytes(), trace.unit.syntax()).orElseThrow().type();
      Value.Pointer first = Value.Pointer.to(new Base.Loaded(begin, pointer, true));
      Shape shape = first.address().base().shape();
      Poly size = Poly.of(new Atom.Load(address, integral));
      Address end =
          shape.rank() > 1
              ? first.address().plusRows(0, size)
              : first.address().plus(size.times(shape.elementBytes()));
      return type.isPointer() && !isOverwritten(begin, detail)
          ? Optional.of(first.moved(end, Value.Route.SUBSCRIPTS))
          : Optional.empty();
    }
    if (declared instanceof CType.Integral integral && type.isInteger() && type.bits() > 1) {
      Poly value = Poly.of(new Atom.Load(address, integral));
      return Optional.of(Value.Int.exact(value, type.bits(), integral.signed()));
    }
    boolean points = declared instanceof CType.Pointer || declared instanceof CType.Reference;
    return points && type.isPointer()
        ? Optional.of(
            Value.Pointer.to(new Base.Loaded(address, declared, selection.endsIn("data"))))
        : Optional.empty();
  }

  private boolean isOverwritten(Address address, Detail.Memory detail) {
    return trace.mode.writes().stream()
        .anyMatch(write -> overwrites(write, address, detail.bytes(), detail.aliasType()));
  }

  /** Whether a write through the same base may reach the bytes of a load. */
  static boolean overwrites(Access write, Address address, long bytes, String aliasType) {
    if (!write.base().equals(address.base())) {
      return false;
    }
    Poly written = write.address().bytes();
    BigInteger period = written.content().gcd(address.bytes().content());
    BigInteger gap = written.constant().subtract(address.bytes().constant());
    BigInteger before = gap.negate();
    if (period.signum() > 0) {
      gap = gap.mod(period);
      before = period.subtract(gap);
    }
    boolean after = gap.compareTo(BigInteger.valueOf(bytes)) >= 0;
    boolean ahead = before.compareTo(BigInteger.valueOf(write.bytes())) >= 0;
    return write.mayAlias(aliasType) && !(period.signum() > 0 ? after && ahead : after || ahead);
  }

  void store(Value to, Detail.Memory detail, Condition domain, int offset) {
    if (to instanceof Value.Either either) {
      // A statement that may go to either of two places is no update of one.
      trace.reach(-1, domain);
      access(either.then(), detail, true, domain.and(either.test()), offset);
      access(either.otherwise(), detail, true, domain.and(either.test().not()), offset);
    } else {
      access(to, detail, true, domain, offset);
    }
  }

  /** A read of any part of what a pointer points into. */
  void readAnywhere(Value at, Condition domain, int offset) {
    if (at instanceof Value.Either either) {
      readAnywhere(either.then(), domain, offset);
      readAnywhere(either.otherwise(), domain, offset);
    } else {
      Value anywhere =
          at instanceof Value.Pointer known ? trace.anywhereIn(known.address().base()) : at;
      access(anywhere, new Detail.Memory(1, "", false), false, domain, offset);
    }
  }

  /** One side of a {@code memcpy} or a {@code memset}. */
  void block(Value at, Value size, boolean write, Condition domain, int offset) {
    if (!(at instanceof Value.Pointer start && size instanceof Value.Int number)) {
      trace.refuse(Cause.UNKNOWN_POINTER.at(offset));
      return;
    }
    Poly bytes = number.read(false).map(atom -> trace.unwrap(atom, domain, offset));
    long element = start.address().base().shape().elementBytes();
    if (bytes.isConstant() && Interval.of(1, SHORT_COPY).contains(bytes.range())) {
      long length = bytes.constant().longValue();
      Value whole = length > element ? start.moved(start.address(), Value.Route.ARITHMETIC) : start;
      access(whole, new Detail.Memory(length, "", false), write, domain, offset);
      return;
    }
    long unit = bytes.dividedBy(Poly.of(element)).remainder().isZero() ? element : 1;
    Poly trips = bytes.dividedBy(Poly.of(unit)).quotient();
    int id = trace.freshId();
    Poly counter = Poly.of(new Atom.Counter(id, false));
    Condition stay = Condition.less(counter, trips);
    Value each = start.moved(start.address().plus(counter.times(unit)), Value.Route.ARITHMETIC);
    Detail.Memory detail = new Detail.Memory(unit, "", false);
    trace.inside(id, () -> access(each, detail, write, domain.and(stay), offset));
    trace.loop(id, -1, domain, Optional.of(new Loop.Count(stay, trips)), List.of());
  }

  private Optional<Address> access(
      Value at, Detail.Memory detail, boolean write, Condition domain, int offset) {
    if (!trace.isRegion()) {
      return Optional.empty();
    }
    if (detail.ordered()) {
      trace.refuse(Cause.ORDERED_ACCESS.at(offset));
    }
    Value.Pointer pointer =
        at instanceof Value.Pointer known ? known : trace.pointer(Base.Origin.UNKNOWN);
    Base base = pointer.address().base();
    if (base.is(Base.Origin.TEMPORARY)) {
      trace.touchTemporary(base);
      return Optional.empty();
    }
    if (base.is(Base.Origin.CONSTANT) || (base.is(Base.Origin.ALLOCATION) && !trace.isInLoop())) {
      return Optional.empty();
    }
    Address address = pointer.address().map(atom -> trace.unwrap(atom, domain, offset));
    boolean mayLeaveRow =
        !address.rows().isEmpty()
            && (pointer.route() != Value.Route.SUBSCRIPTS
                || detail.bytes() > base.shape().elementBytes());
    Condition inRow = mayLeaveRow ? staysInRow(address, detail.bytes()) : Condition.always();
    // No guard can name the extents of an array that the region declares.
    boolean untestable =
        inRow.mentions(trace::isData) || (!inRow.isTrue() && isDeclaredInRegion(base));
    if (pointer.route() == Value.Route.RESHAPING || untestable) {
      trace.access(
          trace.anywhereIn(base).address(),
          detail.bytes(),
          write,
          detail.aliasType(),
          domain,
          offset);
      return Optional.empty();
    }
    trace.require(inRow, domain, offset);
    trace.access(address, detail.bytes(), write, detail.aliasType(), domain, offset);
    return detail.ordered() ? Optional.empty() : Optional.of(address);
  }

  private boolean isDeclaredInRegion(Base base) {
    return base instanceof Base.Storage storage
        && trace.mode.region().orElseThrow().contains(storage.variable().offset());
  }

  private static Condition staysInRow(Address address, long bytes) {
    List<Condition> parts = new ArrayList<>();
    int last = address.rows().size();
    for (int dimension = 1; dimension <= last; dimension++) {
      Poly extent = Poly.of(new Atom.Extent(address.base(), dimension));
      Poly subscript = dimension == last ? address.bytes() : address.rows().get(dimension);
      parts.add(Condition.nonNegative(subscript));
      parts.add(
          dimension == last
              ? Condition.atMost(
                  subscript.plus(bytes), extent.times(address.base().shape().elementBytes()))
              : Condition.less(subscript, extent));
    }
    return Condition.all(parts);
  }
}
