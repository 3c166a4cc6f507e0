package heddle.emit.cuda;

import static java.util.stream.Collectors.joining;

import heddle.emit.Wrapping;
import heddle.syntax.Closure;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A kernel and the function that launches it.
 *
 * @param origin where its code comes from, for a comment
 */
record Launcher(String name, String origin, Outlined kernel, Closure closure, Signature signature) {
  /** The statement that takes the kernel's place, in lines that fit a width. */
  List<String> call(int width) {
    return Wrapping.list(
        name + angled(signature.statedArguments) + "(", signature.arguments, ");", width);
  }

  /** The declaration that a file of C needs. */
  List<String> prototype() {
    return wrapped(
        "void " + name + "(",
        signature.prototype.isEmpty() ? List.of("void") : signature.prototype,
        ");");
  }

  boolean isTemplate() {
    return !typeNames().isEmpty();
  }

  /** Both definitions, with one char for each byte. {@code linkage} starts the launcher's. */
  List<String> definitions(String linkage) {
    List<String> template =
        isTemplate()
            ? wrapped("template <", typeNames().stream().map("typename "::concat).toList(), ">")
            : List.of();
    Outlined.Launch launch = kernel.launch();
    List<String> head = new ArrayList<>(List.of("/* " + origin + " */"));
    head.addAll(template);
    head.addAll(
        wrapped(
            "static __global__ void " + launch.bounds + name + "_kernel(",
            withBarrier("heddle::barrier heddle_grid", signature.kernelParameters),
            ") {"));
    signature.opening.forEach(line -> head.add(Bodies.STEP + line));

    List<String> tail = new ArrayList<>();
    signature.closing.forEach(line -> tail.add(Bodies.STEP + line));
    tail.addAll(List.of("}", ""));
    tail.addAll(template);
    tail.addAll(wrapped(linkage + " void " + name + "(", signature.parameters, ") {"));
    String instance = name + "_kernel" + angled(typeNames());
    List<String> arguments = new ArrayList<>(List.of(instance, "heddle_shape"));
    arguments.addAll(withBarrier("heddle::new_barrier()", signature.kernelArguments));
    Stream.of(
            wrapped("const heddle::shape heddle_shape = " + launch.call, sizes(instance), ");"),
            wrapped("heddle::launch(", arguments, ");"),
            signature.afterwards)
        .flatMap(List::stream)
        .forEach(line -> tail.add(Bodies.STEP + line));
    tail.add("}");
    return Stream.of(
            head.stream().map(SourceText::encode),
            kernel.body().apply(signature::typeOf).stream(),
            tail.stream().map(SourceText::encode))
        .flatMap(lines -> lines)
        .toList();
  }

  private List<String> sizes(String instance) {
    List<String> sizes = new ArrayList<>();
    kernel.launch().sizes.stream()
        .limit(kernel.sizes().size())
        .forEach(size -> sizes.add("heddle_" + size));
    if (kernel.launch() == Outlined.Launch.TEAMS) {
      sizes.addAll(0, List.of(instance, kernel.cached().isEmpty() ? "32" : "64"));
    }
    if (!kernel.reductions().isEmpty()) {
      sizes.addAll(List.of("1", "1", "1", "heddle::most_parts").subList(sizes.size(), 4));
    }
    return sizes;
  }

  private List<String> withBarrier(String barrier, List<String> others) {
    return kernel.launch() == Outlined.Launch.PERSISTENT
        ? Stream.concat(Stream.of(barrier), others.stream()).toList()
        : others;
  }

  private List<String> typeNames() {
    return Stream.concat(signature.stated.stream(), signature.deduced.stream()).toList();
  }

  private static String angled(List<String> items) {
    return items.isEmpty() ? "" : items.stream().collect(joining(", ", "<", ">"));
  }

  private static List<String> wrapped(String open, List<String> items, String close) {
    return Wrapping.list(open, items, close, 96);
  }
}
