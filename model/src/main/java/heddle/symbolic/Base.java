package heddle.symbolic;

import heddle.syntax.CType;
import heddle.syntax.Variable;

/** Where addresses are measured from. Two bases may overlap. */
public sealed interface Base {
  /** A name that only equal bases share. */
  String key();

  /** The declared dimensions of what lies there. */
  Shape shape();

  /** What a pointer or a reference variable points to when the region starts. */
  record Pointee(Variable variable) implements Base {
    @Override
    public String key() {
      return "*" + variable.name() + "#" + variable.id();
    }

    @Override
    public Shape shape() {
      return Shape.behind(variable.type());
    }
  }

  /** A variable itself: an array, a struct, a global, or a local whose address is taken. */
  record Storage(Variable variable, boolean constant) implements Base {
    @Override
    public String key() {
      return variable.name() + "#" + variable.id();
    }

    @Override
    public Shape shape() {
      return Shape.of(variable.type());
    }
  }

  /**
   * What a pointer or a reference in memory points to. The region is taken not to write that.
   *
   * @param owned whether it is the elements of a {@code std::vector}, which no other one shares
   */
  record Loaded(Address address, CType type, boolean owned) implements Base {
    @Override
    public String key() {
      return "*[" + address.key() + "]";
    }

    @Override
    public Shape shape() {
      return Shape.behind(type);
    }
  }

  /** A base that the source has no name for. */
  record Anonymous(int id, Origin origin) implements Base {
    @Override
    public String key() {
      return "%b" + id;
    }

    @Override
    public Shape shape() {
      return Shape.of(new CType.Other(-1));
    }
  }

  /** Where an anonymous base comes from. */
  enum Origin {
    /** Anywhere. It may differ each time that it is used. */
    UNKNOWN,
    PARAMETER,
    RESTRICT_PARAMETER,
    /** A call of {@code malloc} or its kin, or an unnamed object, that all iterations can reach. */
    ALLOCATION,
    /** A stack slot or an allocation that only one iteration can reach. */
    TEMPORARY,
    /** A string literal or another constant. */
    CONSTANT
  }

  default boolean is(Origin origin) {
    return this instanceof Anonymous anonymous && anonymous.origin() == origin;
  }

  /** Whether it is the same place in every iteration of a loop. */
  default boolean isFixedIn(int loop) {
    if (this instanceof Loaded loaded) {
      return !loaded.address().variesIn(loop);
    }
    return !is(Origin.UNKNOWN) && !is(Origin.ALLOCATION);
  }
}
