package heddle.plan;

import com.google.common.base.CharMatcher;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Instruction;
import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.symbolic.Selection;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the objects that only lead to data on the host: a struct with pointers, {@code this}, a
 * vector, a closure. What a kernel reads from them is copied to local variables before it, and
 * those take the place of {@code m->count} or {@code v} in its text.
 *
 * <p>The nest says where each such read is. It must be spelled right there as a guard would spell
 * it, and then nothing in the kernel may be left that names the object.
 */
final class StandIns {
  private final Study study;
  private final List<DeviceText> kernels;
  private final Spellings spellings;
  private final Set<Base> hosted = new LinkedHashSet<>();
  private final List<Use> uses = new ArrayList<>();

  /**
   * Text that reads a cell.
   *
   * @param target what the cell points to, if it is a pointer
   */
  private record Use(Range text, Access cell, Optional<Base> target) {}

  StandIns(Study study, List<DeviceText> kernels, List<Access> running) throws Refusal {
    this.study = study;
    this.kernels = kernels;
    this.spellings = new Spellings(study);
    for (Access access : running) {
      for (Base base = access.base(); base instanceof Base.Loaded loaded; ) {
        base = loaded.address().base();
        hosted.add(base);
      }
      if (isOnlyAWayToData(access, running)) {
        hosted.add(access.base());
      }
    }
    List<Access> reads = running.stream().filter(each -> hosted.contains(each.base())).toList();
    reads.stream()
        .filter(read -> !read.write() && !read.address().variesIn(study.nest().id()))
        .flatMap(read -> useBy(read).stream())
        .sorted(Comparator.comparingInt(use -> use.text().start() - use.text().end()))
        .forEachOrdered(this::addUnlessInside);
    for (Access read : reads) {
      if (read.write()
          || uses.stream()
              .noneMatch(use -> use.text().contains(read.offset()) && feeds(read, use.cell()))) {
        throw refusal(read.base(), read.offset());
      }
    }
    checkUnnamed();
  }

  private boolean isOnlyAWayToData(Access access, List<Access> running) {
    Base base = access.base();
    boolean referred =
        (base instanceof Base.Pointee pointee
                && pointee.variable().type() instanceof CType.Reference)
            || (base instanceof Base.Loaded loaded && loaded.type() instanceof CType.Reference);
    boolean number =
        !base.shape().array()
            && (base.shape().element() instanceof CType.Integral
                || base.shape().element() instanceof CType.Floating);
    return (base instanceof Base.Pointee self && self.variable().name().equals("this"))
        || selectionOf(access).filter(found -> found.endsIn("size")).isPresent()
        || (referred && base instanceof Base.Loaded && !base.shape().array())
        || (referred
            && number
            && running.stream()
                .filter(other -> other.base().equals(base))
                .allMatch(other -> !other.write() && other.instruction() >= 0));
  }

  private Optional<Selection> selectionOf(Access access) {
    return Selection.at(access.address(), access.bytes(), study.subject().unit().syntax());
  }

  private void addUnlessInside(Use use) {
    if (uses.stream().noneMatch(other -> other.text().overlaps(use.text()))) {
      uses.add(use);
    }
  }

  private Optional<Use> useBy(Access read) {
    Selection cell = selectionOf(read).orElse(null);
    if (cell == null || rootOf(read.base()).isEmpty()) {
      return Optional.empty();
    }
    CType type = cell.type();
    boolean points = type instanceof CType.Pointer || type instanceof CType.Reference;
    Optional<Base> target =
        Optional.<Base>of(new Base.Loaded(read.address(), type, cell.endsIn("data")))
            .filter(base -> points);
    if (target.filter(hosted::contains).isPresent()
        || !(points || type instanceof CType.Integral || type instanceof CType.Floating)
        || kernels.stream().anyMatch(each -> each.runs(read) && !each.mayReplace(read.offset()))) {
      return Optional.empty();
    }
    return spellings.operandOf(read).map(text -> new Use(text, read, target));
  }

  /** Whether a read is one of those that it takes to read a cell. */
  private boolean feeds(Access read, Access cell) {
    // A vector's size is the distance from the pointer before it.
    return leadsTo(read.address(), cell.address())
        || (selectionOf(cell).orElseThrow().endsIn("size")
            && read.address().plus(Poly.of(read.bytes())).equals(cell.address()));
  }

  private static boolean leadsTo(Address read, Address cell) {
    return read.equals(cell)
        || (cell.base() instanceof Base.Loaded loaded && leadsTo(read, loaded.address()))
        || cell.parts().stream()
            .flatMap(part -> part.atoms().stream())
            .anyMatch(atom -> atom instanceof Atom.Load load && leadsTo(read, load.address()));
  }

  /** The variable from which a base is reached. */
  static Optional<Variable> rootOf(Base base) {
    if (base instanceof Base.Loaded loaded) {
      return rootOf(loaded.address().base());
    }
    if (base instanceof Base.Pointee pointee) {
      return Optional.of(pointee.variable());
    }
    return base instanceof Base.Storage storage
        ? Optional.of(storage.variable())
        : Optional.empty();
  }

  /** A compiler would copy to the device, byte for byte, any object that a kernel still names. */
  private void checkUnnamed() throws Refusal {
    for (Instruction user : kernels.stream().flatMap(DeviceText::instructions).toList()) {
      List<Variable> named = Changes.variablesNamedBy(user, study);
      for (Base base : hosted) {
        if (!replaces(user.offset()) && rootOf(base).filter(named::contains).isPresent()) {
          throw refusal(base, user.offset());
        }
      }
    }
  }

  private Refusal refusal(Base base, int offset) {
    return new Refusal(
        Cause.NOT_ON_DEVICE
            .at(-1, "this way to the data in `" + study.nameOf(base) + "`")
            .and(offset));
  }

  /** Whether the device does without a base. */
  boolean keepsOnHost(Base base) {
    return hosted.contains(base);
  }

  /** Whether a local variable takes the place of the text at an offset. */
  boolean replaces(int offset) {
    return uses.stream().anyMatch(use -> use.text().contains(offset));
  }

  /** Declares the stand-ins, and puts them in the text. */
  void write(Guard guard, Pointers pointers, Rewrite.Draft copy) throws Refusal {
    Map<Address, Expression> values = new HashMap<>();
    for (Use use : uses) {
      Address cell = use.cell().address();
      Expression name =
          use.target().isPresent() ? pointers.to(use.target().get()) : values.get(cell);
      if (name == null) {
        Expression place = guard.place(cell, use.cell().bytes());
        name = copy.declare(Statement.like(place, nameFor(place, "_value"), place));
        values.put(cell, name);
      }
      copy.replace(use.text(), name.print());
    }
  }

  /** A name of at least two words after the prefix, which no other name of Heddle's has. */
  static String nameFor(Expression place, String suffix) {
    List<String> words =
        Conditionals.wordsOf(place.print()).stream().filter(word -> !word.equals("this")).toList();
    String name = CharMatcher.is('_').trimAndCollapseFrom(String.join("_", words), '_');
    return "heddle_" + name + (words.size() > 1 ? "" : suffix);
  }
}
