package heddle.emit.cuda;

import static java.util.stream.Collectors.joining;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.plan.Grid;
import heddle.plan.Transfer;
import heddle.scalars.Reduction;
import heddle.syntax.Closure;
import heddle.syntax.Closure.Capture;
import heddle.syntax.Closure.Form;
import heddle.syntax.Closure.Use;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How each variable gets from a region, through a launcher, into a kernel.
 *
 * <p>In the user's own file, a type that isn't written plainly is a template's parameter. In a file
 * beside it, every type is this build's, and pointers pass as {@code void *}.
 */
final class Signature {
  /** As many as the run time has room for. */
  private static final int SLOTS = 32;

  /** The template's parameters that the call states, its arguments for those, and the others. */
  final List<String> stated = new ArrayList<>();

  final List<String> statedArguments = new ArrayList<>();
  final List<String> deduced = new ArrayList<>();

  /** What the region passes, the types that C knows for that, and the launcher's parameters. */
  final List<String> arguments = new ArrayList<>();

  final List<String> prototype = new ArrayList<>();
  final List<String> parameters = new ArrayList<>();

  final List<String> kernelArguments = new ArrayList<>();
  final List<String> kernelParameters = new ArrayList<>();

  /** The first and the last statements of the kernel, and those after the launch. */
  final List<String> opening = new ArrayList<>();

  final List<String> closing = new ArrayList<>();
  final List<String> afterwards = new ArrayList<>();

  /** The objects that it names though the plan moves none of them, as when Clang folded a read. */
  final List<Transfer> more = new ArrayList<>();

  final List<String> pins = new ArrayList<>();

  private final Outlined kernel;
  private final Setting setting;
  private final Map<String, String> types = new HashMap<>();
  private int slots;

  /**
   * What the kernels of a region share.
   *
   * @param apart whether they are in a file of their own
   * @param pitched the arrays whose rows the device may pad
   * @param restricts whether to tell the compiler which arrays nothing else reaches
   */
  record Setting(boolean apart, List<Transfer> transfers, Set<String> pitched, boolean restricts) {}

  Signature(Outlined kernel, Closure closure, Setting setting) throws Refusal {
    this.kernel = kernel;
    this.setting = setting;
    for (int i = 0; i < kernel.sizes().size(); i++) {
      String name = "heddle_" + kernel.launch().sizes.get(i);
      take(kernel.sizes().get(i).print(), "long long", "long long " + name);
    }
    if (setting.apart()) {
      closure.extract().passed().forEach(own -> byValue(own.name(), own.type(), own.type()));
    } else {
      stated.addAll(closure.localTypes());
      statedArguments.addAll(closure.localTypes());
    }
    for (Capture capture : closure.captures()) {
      add(capture);
    }
    if (slots > SLOTS) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "more than " + SLOTS + " totals"));
    }
  }

  /** Without the namespaces of a global. */
  static String nameOf(Variable variable) {
    return unqualified(variable.name());
  }

  static String unqualified(String name) {
    return name.substring(name.lastIndexOf(':') + 1);
  }

  /** Without its ending, it could be a name of Heddle's own, such as {@code heddle_grid}. */
  private static String addressOf(String name) {
    return "heddle_" + name + "_at";
  }

  /** That of a number from outside the kernel. */
  String typeOf(String name) {
    return types.getOrDefault(name, "decltype(" + name + ")");
  }

  private void add(Capture capture) throws Refusal {
    String name = capture.name();
    Optional<Reduction> total =
        kernel.reductions().stream().filter(own -> nameOf(own.variable()).equals(name)).findFirst();
    Optional<Transfer> transfer =
        setting.transfers().stream()
            .filter(own -> unqualified(own.name()).equals(name))
            .findFirst();
    boolean counts = names(kernel.counters(), name);
    if (name.equals(Grid.TURN)) {
      return;
    }
    if (counts || names(kernel.privates(), name)) {
      String type = elementOf(capture, Optional.of("__typeof__(" + name + ")"));
      types.put(name, type);
      if (names(kernel.privates(), name)) {
        opening.add(
            (counts ? "[[maybe_unused]] " : names(kernel.cached(), name) ? "__shared__ " : "")
                + declare(capture, type, name)
                + ";");
      }
    } else if (total.isPresent() || names(kernel.results(), name)) {
      lend(capture, total);
    } else if (transfer.isPresent()) {
      map(capture, transfer.get());
    } else if (capture.form() == Form.POINTER
        || (capture.form() == Form.OBJECT && capture.number())) {
      pass(capture);
    } else if (capture.use() == Use.TYPE || capture.use() == Use.MEASURED) {
      bind(capture, "&" + name);
    } else if (capture.form() == Form.UNKNOWN && capture.use() == Use.VALUE) {
      byValue(name, "", elementOf(capture, Optional.empty()));
    } else {
      more.add(new Transfer(name, Optional.empty(), Transfer.Direction.IN));
      map(capture, more.get(more.size() - 1));
    }
  }

  private static boolean names(List<Variable> variables, String name) {
    return variables.stream().anyMatch(variable -> nameOf(variable).equals(name));
  }

  private boolean isTemplated(Capture capture) {
    return !setting.apart() && capture.written().isEmpty();
  }

  /**
   * The type that a variable's declarators start with. A template's parameter stands for more: all
   * of an object, or all that a pointer leads to.
   */
  private String elementOf(Capture capture, Optional<String> argument) {
    if (!isTemplated(capture)) {
      return setting.apart() ? capture.element() : capture.written().orElseThrow();
    }
    String type = capture.name() + "_type";
    (argument.isPresent() ? stated : deduced).add(type);
    argument.ifPresent(statedArguments::add);
    return type;
  }

  private String declare(Capture capture, String type, String name) throws Refusal {
    if (isTemplated(capture)) {
      return type + " " + name;
    }
    return capture.form() == Form.POINTER
        ? pointer(capture, type, capture.extents(), name)
        : type + " " + name + brackets(capture, capture.extents());
  }

  private String pointer(Capture capture, String type, List<Long> extents, String name)
      throws Refusal {
    String rows = brackets(capture, extents);
    return rows.isEmpty() ? type + " *" + name : type + " (*" + name + ")" + rows;
  }

  private String brackets(Capture capture, List<Long> extents) throws Refusal {
    if (extents.stream().anyMatch(extent -> extent < 0)) {
      throw new Refusal(
          Cause.NOT_ON_DEVICE.at(
              -1, "a row of the variable-length array `" + capture.name() + "`"));
    }
    if (setting.apart() && !extents.isEmpty()) {
      pins.addAll(capture.extentPins().orElse(List.of()));
    }
    return isTemplated(capture) ? "" : extents.stream().map(n -> "[" + n + "]").collect(joining());
  }

  private void take(String argument, String plainType, String parameter) {
    arguments.add(argument);
    prototype.add(plainType);
    parameters.add(parameter);
  }

  private void give(String argument, String parameter) {
    kernelArguments.add(argument);
    kernelParameters.add(parameter);
  }

  private void byValue(String name, String plainType, String type) {
    take(name, plainType, type + " " + name);
    give(name, type + " " + name);
  }

  /** Passes an address, and gives the launcher's spelling of it. */
  private String takePointer(
      String argument, String name, Capture capture, String type, List<Long> extents)
      throws Refusal {
    take(
        argument,
        "const void *",
        setting.apart() ? "const void *" + name : pointer(capture, type, extents, name));
    return setting.apart() ? "(" + pointer(capture, type, extents, "") + ")" + name : name;
  }

  /** A number, or a pointer that is the device's already or that the kernel doesn't follow. */
  private void pass(Capture capture) throws Refusal {
    String name = capture.name();
    String type = elementOf(capture, Optional.empty());
    if (capture.form() == Form.OBJECT) {
      types.put(name, type);
      byValue(name, capture.element(), type);
    } else {
      give(
          takePointer(name, name, capture, type, capture.extents()),
          pointer(capture, type, capture.extents(), name));
    }
  }

  /** A number that the kernel changes. */
  private void lend(Capture capture, Optional<Reduction> total) throws Refusal {
    String name = capture.name();
    String type = elementOf(capture, Optional.empty());
    String own = takePointer("&" + name, name, capture, type, List.of());
    int slot = slots++;
    if (total.isEmpty()) {
      give("heddle::lend(" + own + ", " + slot + ")", type + " *" + addressOf(name));
      opening.add(type + " &" + name + " = *" + addressOf(name) + ";");
      afterwards.add("heddle::reclaim(" + own + ", " + slot + ");");
      return;
    }
    String operator = Bodies.operatorOf(total.get());
    String parts = "heddle_" + name + "_parts";
    give("*" + own, type + " " + name);
    give("heddle::slot<" + type + ">(" + slot + ")", type + " *" + parts);
    opening.add(name + " = " + operator + "::start(" + name + ");");
    closing.add("heddle::hand_in<" + operator + ">(" + parts + ", " + name + ");");
    afterwards.add("heddle::collect<" + operator + ">(" + own + ", " + slot + ", heddle_shape);");
  }

  /** Gives an object's name to what an address leads to. */
  private void bind(Capture capture, String address) throws Refusal {
    String name = capture.name();
    String type = elementOf(capture, Optional.empty());
    give(
        takePointer(address, name, capture, type, capture.extents()),
        pointer(capture, type, capture.extents(), addressOf(name)));
    opening.add("auto &" + name + " = *" + addressOf(name) + ";");
  }

  private void map(Capture capture, Transfer transfer) throws Refusal {
    String name = capture.name();
    boolean whole = transfer.section().isEmpty();
    String device = "HEDDLE_DEVICE(" + HostCode.pointerOf(transfer) + ")";
    if (capture.form() == Form.UNKNOWN && !whole && capture.use() == Use.WHOLE) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "in a template, the size of `" + name + "`"));
    }
    if (capture.form() == Form.OBJECT
        || (capture.form() == Form.UNKNOWN && whole)
        || capture.use().compareTo(Use.MEASURED) >= 0) {
      bind(capture, whole ? device : "(__typeof__(&" + name + "))" + device);
      return;
    }
    String first = whole ? "*" + device : device;
    List<Long> inner = capture.rows();
    String restrict =
        setting.restricts()
                && kernel.constant().stream().allMatch(all -> all.contains(transfer.name()))
            ? "__restrict__ "
            : "";
    boolean pitched = setting.pitched().contains(transfer.name());
    boolean unknown =
        inner.stream().anyMatch(extent -> extent < 0)
            || (setting.apart() && capture.extentPins().isPresent());
    if (inner.isEmpty() || capture.use() == Use.VALUE || !(pitched || unknown)) {
      String type = elementOf(capture, Optional.empty());
      give(
          takePointer(first, name, capture, type, inner),
          pointer(capture, type, inner, restrict + name));
      return;
    }
    String type =
        elementOf(capture, Optional.of("__typeof__(" + name + "[0]".repeat(capture.rank()) + ")"));
    take(first, "const void *", "const void *" + name);
    give("(" + type + " *)" + name, type + " *" + restrict + addressOf(name));
    List<String> strides = new ArrayList<>();
    for (int depth = 1; depth < capture.rank(); depth++) {
      String stride = "heddle_" + name + "_stride" + (capture.rank() > 2 ? depth : "");
      take(
          pitched
              ? "heddle_pitch(\"" + transfer.name() + "\")"
              : "sizeof " + name + "[0]".repeat(depth),
          "long long",
          "long long " + stride);
      give(stride, "long long " + stride);
      strides.add(stride);
    }
    opening.add(
        "const heddle::rows<%s, %d> %s = {%s, {%s}};"
            .formatted(type, capture.rank(), name, addressOf(name), String.join(", ", strides)));
  }
}
