package heddle.symbolic;

import heddle.symbolic.Speller.Style;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Prefix;
import heddle.syntax.Syntax;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Spells bases and addresses by the names, subscripts and members that lead to them. */
record Places(Speller speller, Syntax syntax, Style style) {
  /** The pointer to a base's first element. */
  Expression pointerTo(Base base) {
    Expression array = subscriptable(base);
    if (style != Style.PROSE
        && base.shape().element() instanceof CType.Struct
        && array instanceof Prefix address
        && address.operator().equals("&")) {
      // A C++ class may have an operator& of its own.
      return new Expression.Call("HEDDLE_ADDRESS", List.of(address.operand()));
    }
    return base.shape().wrapped() && style != Style.PROSE
        ? new Expression.Member(array, "data()")
        : array;
  }

  /** A pointer to a base's first element, or the array that the base is. */
  Expression subscriptable(Base base) {
    if (base instanceof Base.Pointee pointee) {
      return named(
          Expression.of(pointee.variable().name()),
          pointee.variable().type() instanceof CType.Reference,
          base);
    }
    if (base instanceof Base.Storage storage) {
      return named(Expression.of(storage.variable().name()), true, base);
    }
    return base instanceof Base.Loaded loaded
        ? named(
            place(loaded.address(), loaded.type().bytes()),
            loaded.type() instanceof CType.Reference,
            base)
        : speller.unnamed();
  }

  private static Expression named(Expression name, boolean isObject, Base base) {
    return isObject && !base.shape().array() ? new Prefix("&", name) : name;
  }

  /** The scalar at an address. In prose, the element that holds it will do. */
  Expression place(Address address, long bytes) {
    Optional<Selection> selection = Selection.at(address, bytes, syntax);
    List<Poly> subscripts = new ArrayList<>(address.rows());
    subscripts.add(
        Arithmetic.floor(
            address.bytes(), BigInteger.valueOf(address.base().shape().elementBytes())));
    Expression place = subscriptable(address.base());
    for (Poly subscript : selection.map(Selection::subscripts).orElse(subscripts)) {
      if (place instanceof Prefix prefix && prefix.operator().equals("&") && subscript.isZero()) {
        place = prefix.operand();
      } else if (subscript.isZero() && subscripts.size() == 1 && isSingle(address, selection)) {
        place = new Prefix("*", place);
      } else {
        place = new Expression.Index(place, speller.spell(subscript));
      }
    }
    for (Selection.Selector selector : selection.map(Selection::path).orElse(List.of())) {
      if (selector instanceof Selection.Member found) {
        String name = found.member().name();
        place =
            found.member().captured() ? Expression.of(name) : new Expression.Member(place, name);
      } else if (selector instanceof Selection.Element element) {
        place = new Expression.Index(place, speller.spell(element.index()));
      } else if (selector instanceof Selection.Accessor call
          && !(style == Style.PROSE && call.name().equals("data"))) {
        place = new Expression.Member(place, call.name() + "()");
      }
    }
    return place;
  }

  private boolean isSingle(Address address, Optional<Selection> selection) {
    boolean member = selection.filter(found -> !found.path().isEmpty()).isPresent();
    return !address.base().shape().array() && (member || style != Style.PROSE);
  }
}
