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
    Optional<Address> address = access(from, detail, false, domain, offset);
    if (address.isEmpty()
        || address.get().base() instanceof Base.Anonymous
        || trace.mode.writes().stream()
            .anyMatch(
                write -> overwrites(write, address.get(), detail.bytes(), detail.aliasType()))) {
      return trace.unknown(type);
    }
    CType declared =
        Selection.at(address.get(), detail.bytes(), trace.unit.syntax())
            .map(Selection::type)
            .orElse(null);
    if (declared instanceof CType.Integral || declared instanceof CType.Pointer) {
      trace.trust(address.get(), detail);
    }
    if (declared instanceof CType.Integral integral && type.isInteger() && type.bits() > 1) {
      Poly value = Poly.of(new Atom.Load(address.get(), integral));
      return Value.Int.exact(value, type.bits(), integral.signed());
    }
    if (declared instanceof CType.Pointer pointer && type.isPointer()) {
      return Value.Pointer.to(new Base.Loaded(address.get(), pointer));
    }
    return trace.unknown(type);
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
    access(to, detail, true, domain, offset);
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
    if (base.is(Base.Origin.TEMPORARY) || base.is(Base.Origin.CONSTANT)) {
      return Optional.empty();
    }
    Address address = pointer.address().map(atom -> trace.unwrap(atom, domain, offset));
    boolean mayLeaveRow =
        !address.rows().isEmpty()
            && (pointer.route() != Value.Route.SUBSCRIPTS
                || detail.bytes() > base.shape().elementBytes());
    Condition inRow = mayLeaveRow ? staysInRow(address, detail.bytes()) : Condition.always();
    if (pointer.route() == Value.Route.RESHAPING || inRow.mentions(trace::isData)) {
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
