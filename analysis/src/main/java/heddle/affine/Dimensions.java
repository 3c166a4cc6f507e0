package heddle.affine;

import com.google.common.collect.Lists;
import heddle.dependence.Premises;
import heddle.memory.Access;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives all the accesses of a base equally many subscripts, so that two overlap only if each of
 * those agrees. A flat {@code i * ld + j} becomes {@code [i][j]} if a guard can keep j in its row.
 */
final class Dimensions {
  private static final int MAX_SPLITS = 4;
  private static final int MAX_STRIDES = 4;

  private final int nest;
  private final Premises premises;
  private Condition assumed = Condition.always();

  Dimensions(int nest, Premises premises) {
    this.nest = nest;
    this.premises = premises;
  }

  /** What the splits so far have taken for granted. */
  Condition assumed() {
    return assumed;
  }

  /** The subscripts of each access. Of a base that is only read they are just a guess. */
  List<List<Poly>> of(List<Access> accesses) {
    List<List<Poly>> columns =
        unitOf(accesses)
            .map(unit -> Lists.transform(accesses, each -> inUnits(each.address().bytes(), unit)))
            .map(flat -> split(List.copyOf(flat), accesses, MAX_SPLITS))
            .orElse(List.of());
    List<List<Poly>> all = new ArrayList<>();
    for (int i = 0; i < accesses.size(); i++) {
      List<Poly> subscripts = new ArrayList<>(accesses.get(i).address().rows());
      for (List<Poly> column : columns) {
        subscripts.add(column.get(i));
      }
      all.add(subscripts);
    }
    return all;
  }

  private static Poly inUnits(Poly bytes, long unit) {
    return Arithmetic.floor(bytes, BigInteger.valueOf(unit));
  }

  /** A size of cells such that no access reaches from one into the next. */
  private static Optional<Long> unitOf(List<Access> accesses) {
    return Stream.of(accesses.get(0).base().shape().elementBytes(), accesses.get(0).bytes())
        .filter(unit -> unit > 0 && accesses.stream().allMatch(each -> staysInCell(each, unit)))
        .findFirst();
  }

  private static boolean staysInCell(Access access, long unit) {
    Poly bytes = access.address().bytes();
    Poly within = bytes.minus(inUnits(bytes, unit).times(unit));
    return within.isConstant() && within.constant().longValue() + access.bytes() <= unit;
  }

  /** One list for each dimension, outermost first. */
  private List<List<Poly>> split(List<Poly> flat, List<Access> accesses, int depth) {
    Condition before = assumed;
    for (Poly stride : depth == 0 ? List.<Poly>of() : stridesOf(flat)) {
      Optional<List<List<Poly>>> halves = splitBy(stride, flat, accesses);
      if (halves.isPresent()) {
        List<List<Poly>> all = new ArrayList<>(split(halves.get().get(0), accesses, depth - 1));
        all.add(halves.get().get(1));
        return all;
      }
      assumed = before;
    }
    return List.of(flat);
  }

  /** The rows and the columns, if every access can be kept within a row of some length. */
  private Optional<List<List<Poly>>> splitBy(Poly stride, List<Poly> flat, List<Access> accesses) {
    boolean written = accesses.stream().anyMatch(Access::write);
    Poly origin = commonOffset(flat, stride);
    List<Poly> rows = new ArrayList<>();
    List<Poly> columns = new ArrayList<>();
    for (int i = 0; i < flat.size(); i++) {
      Poly.Division division = flat.get(i).minus(origin).dividedBy(stride);
      Optional<Integer> shift =
          written ? shiftIntoRow(division.remainder(), stride, accesses.get(i)) : Optional.of(0);
      if (shift.isEmpty()) {
        return Optional.empty();
      }
      rows.add(division.quotient().plus(-shift.get()));
      columns.add(division.remainder().plus(stride.times(shift.get())));
    }
    return Optional.of(List.of(rows, columns));
  }

  /** The factors of the counters that may be the length of a row, the likeliest first. */
  private List<Poly> stridesOf(List<Poly> flat) {
    return flat.stream()
        .flatMap(
            subscript ->
                subscript.factors().stream()
                    .filter(atom -> Poly.of(atom).variesIn(nest))
                    .flatMap(atom -> subscript.coefficientOf(atom).stream()))
        .flatMap(factor -> Stream.of(factor, factor.withoutConstant()))
        .filter(factor -> !factor.isConstant() && !factor.variesIn(nest))
        .map(factor -> factor.times(factor.leadingSign()))
        .distinct()
        .sorted(
            Comparator.comparing(Poly::degree)
                .thenComparing(Poly::content)
                .thenComparing(factor -> disorderAfter(flat, factor)))
        .limit(MAX_STRIDES)
        .toList();
  }

  /** A false stride leaves a row's counter in the columns too, and often going backwards. */
  private long disorderAfter(List<Poly> flat, Poly stride) {
    return flat.stream()
        .map(subscript -> subscript.dividedBy(stride))
        .flatMap(
            division ->
                division.remainder().factors().stream()
                    .filter(
                        atom -> Poly.of(atom).variesIn(nest) && division.quotient().mentions(atom))
                    .map(atom -> division.remainder().coefficientOf(atom).orElse(Poly.ZERO)))
        .mapToLong(factor -> factor.leadingSign() < 0 ? MAX_STRIDES : 1)
        .sum();
  }

  /** The fixed terms that every column would have, such as where a block starts. */
  private Poly commonOffset(List<Poly> flat, Poly stride) {
    List<Poly> columns = flat.stream().map(each -> each.dividedBy(stride).remainder()).toList();
    return columns
        .get(0)
        .withoutConstant()
        .select(
            (term, factor) ->
                !Poly.of(factor, term).variesIn(nest)
                    && columns.stream().allMatch(each -> factor.equals(each.terms().get(term))));
  }

  /** How many rows to add to a column, for it to lie within one. */
  private Optional<Integer> shiftIntoRow(Poly column, Poly stride, Access access) {
    for (int shift : List.of(0, 1, -1)) {
      Poly moved = column.plus(stride.times(shift));
      Optional<Condition> test =
          premises
              .assuming(assumed)
              .ensuring(
                  Condition.nonNegative(moved).and(Condition.less(moved, stride)), access.domain())
              .filter(needed -> needed.isTrue() || premises.isUseful(assumed.and(needed)));
      if (test.isPresent()) {
        assumed = assumed.and(test.get());
        return Optional.of(shift);
      }
    }
    return Optional.empty();
  }
}
