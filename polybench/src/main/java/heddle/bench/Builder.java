package heddle.bench;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds every variant of a suite into one directory, which can then be carried to another host:
 * {@code bin/SIZE/PROGRAM/VARIANT}, the libraries that those load, and the script {@code run}.
 */
final class Builder {
  /** Marks a directory as one whose contents a build may replace. */
  private static final String BUILT = "built.tsv";

  private static final Pattern LIBRARY = Pattern.compile("(\\S+) => (/.*) \\(");

  /** These belong to the host's C library and driver, and would not work with another's. */
  private static final Pattern HOSTS_OWN =
      Pattern.compile("lib(c|m|dl|rt|pthread|cuda|gcc_s|stdc\\+\\+)\\.so.*");

  private record Job(String size, String program, Variant variant, Path source) {
    String folder() {
      return size + "/" + program;
    }
  }

  private final Suite suite;
  private final Toolchain.Machine machine;
  private final Path launcher;
  private final Path out;
  private final PrintWriter log;

  Builder(Suite suite, Toolchain.Machine machine, Path launcher, Path out, PrintWriter log) {
    this.suite = suite;
    this.machine = machine;
    this.launcher = launcher.toAbsolutePath();
    this.out = out.toAbsolutePath();
    this.log = log;
  }

  /** A program that doesn't compile is noted, and costs only its own cell of the results. */
  void build(List<Variant> variants, List<String> sizes) throws IOException {
    prepare();
    List<String> notes = new ArrayList<>();
    List<Job> jobs = new ArrayList<>();
    for (Variant variant : variants) {
      log.println("preparing " + variant.name());
      notes.add("#\tvariant " + variant.name() + "\t" + describe(variant));
      compileProbe(variant);
      Path sources = sourcesOf(variant);
      for (String size : sizes) {
        suite
            .programs()
            .forEach(
                (name, path) ->
                    sourceIn(sources, path)
                        .ifPresent(source -> jobs.add(new Job(size, name, variant, source))));
      }
    }
    log.println("compiling " + jobs.size() + " programs");
    Map<Boolean, List<Job>> compiled =
        jobs.parallelStream().collect(Collectors.partitioningBy(this::compile));
    List<Job> built = requireNonNull(compiled.get(true));
    for (Job job : requireNonNull(compiled.get(false))) {
      notes.add(String.join("\t", job.size(), job.program(), job.variant().name(), "unbuilt"));
    }
    Files.write(out.resolve(BUILT), notes);
    Files.write(out.resolve("jobs"), linesOf(built, variants.get(0)));
    for (Variant variant : variants) {
      Optional<Job> any = built.stream().filter(job -> job.variant().equals(variant)).findFirst();
      if (any.isPresent()) {
        gatherLibraries(any.get());
      }
    }
  }

  private void prepare() throws IOException {
    Files.createDirectories(out);
    if (!Files.exists(out.resolve(BUILT)) && !MoreFiles.listFiles(out).isEmpty()) {
      throw new BenchException(out + " holds other files than an earlier build's");
    }
    Files.writeString(out.resolve(BUILT), "");
    for (String folder : List.of("bin", "lib", "probe", "sources")) {
      if (Files.exists(out.resolve(folder))) {
        MoreFiles.deleteRecursively(out.resolve(folder), RecursiveDeleteOption.ALLOW_INSECURE);
      }
      Files.createDirectory(out.resolve(folder));
    }
    for (String name : List.of("probe/probe.c", "probe/probe.h", "probe/device.c", "run")) {
      Path file = out.resolve(name);
      Files.write(
          file,
          Resources.toByteArray(
              Resources.getResource(Builder.class, file.getFileName().toString())));
    }
    Files.setPosixFilePermissions(out.resolve("run"), PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private String describe(Variant variant) {
    List<String> words = new ArrayList<>();
    variant.target().ifPresent(target -> words.add("heddle --target " + target));
    words.addAll(variant.heddle());
    variant.target().ifPresent(target -> words.add("|"));
    words.addAll(variant.toolchain().command(machine));
    words.addAll(variant.flags());
    return String.join(" ", words);
  }

  private void compileProbe(Variant variant) throws IOException {
    Path folder = Files.createDirectory(out.resolve("probe/" + variant.name() + ".d"));
    List<String> words = new ArrayList<>(variant.toolchain().command(machine));
    words.addAll(variant.flags());
    words.addAll(List.of("-w", "-U_FORTIFY_SOURCE", "-c", "../probe.c", "../device.c"));
    Command.run(folder, words).orFail("the compiler of " + variant.name());
  }

  /** Annotates the suite once for all sizes, if the variant is Heddle's. */
  private Path sourcesOf(Variant variant) throws IOException {
    if (variant.target().isEmpty()) {
      return variant.sources().orElse(suite.root());
    }
    // Heddle keeps each path below the inputs' common directory.
    Path common = suite.root().resolve(suite.programs().values().asList().get(0)).getParent();
    for (Path program : suite.programs().values()) {
      while (!suite.root().resolve(program).startsWith(requireNonNull(common))) {
        common = requireNonNull(common).getParent();
      }
    }
    Path sources = out.resolve("sources/" + variant.name());
    Path below =
        Files.createDirectories(sources.resolve(suite.root().relativize(requireNonNull(common))));
    List<String> words = new ArrayList<>(List.of(launcher.toString(), "annotate"));
    suite.programs().values().forEach(program -> words.add("./" + program));
    words.addAll(List.of("--target", variant.target().get(), "-o", below + "/"));
    words.addAll(variant.heddle());
    words.add("--");
    suite.programs().values().stream()
        .flatMap(program -> suite.flagsOf(program).stream())
        .distinct()
        .forEach(words::add);
    words.addAll(variant.flags());
    Command.run(suite.root(), words).orFail("Heddle, for " + variant.name() + ",");
    return sources;
  }

  private static Optional<Path> sourceIn(Path sources, Path program) {
    Path c = sources.resolve(program);
    Path cuda = c.resolveSibling(MoreFiles.getNameWithoutExtension(c) + ".cu");
    return Stream.of(c, cuda).filter(Files::isRegularFile).findFirst();
  }

  private Path binaryOf(Job job) {
    return out.resolve("bin/" + job.folder() + "/" + job.variant().name());
  }

  private boolean compile(Job job) {
    try {
      MoreFiles.createParentDirectories(binaryOf(job));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Path probe = out.resolve("probe/" + job.variant().name() + ".d");
    List<String> words = new ArrayList<>(job.variant().toolchain().command(machine));
    words.addAll(suite.flagsOf(requireNonNull(suite.programs().get(job.program()))));
    words.addAll(List.of("-w", "-U_FORTIFY_SOURCE", "-D" + job.size() + "_DATASET"));
    words.addAll(List.of(job.source().toString(), probe + "/probe.o", probe + "/device.o"));
    Path kernels =
        job.source()
            .resolveSibling(MoreFiles.getNameWithoutExtension(job.source()) + "_kernels.cu");
    if (Files.exists(kernels)) {
      words.add(kernels.toString());
    }
    words.addAll(List.of("-Xlinker", "--wrap=main", "-Xlinker", "--wrap=fprintf", "-lm"));
    words.addAll(job.variant().flags());
    words.addAll(List.of("-o", binaryOf(job).toString()));
    Command compiler = Command.run(suite.root(), words);
    if (compiler.status() != 0) {
      log.println(
          job.folder() + "/" + job.variant().name() + " doesn't compile:\n" + compiler.output());
    }
    return compiler.status() == 0;
  }

  /**
   * A program and its variants on each line. Without the reference, the others can't be checked.
   */
  private static List<String> linesOf(List<Job> built, Variant reference) {
    return built.stream()
        .filter(job -> job.variant().equals(reference))
        .map(
            first ->
                built.stream()
                    .filter(job -> job.folder().equals(first.folder()))
                    .map(job -> job.variant().name())
                    .collect(joining(" ", first.folder() + " ", "")))
        .toList();
  }

  private void gatherLibraries(Job job) throws IOException {
    List<String> ldd =
        List.of("env", "LD_LIBRARY_PATH=/usr/lib/llvm-19/lib", "ldd", binaryOf(job).toString());
    for (var match : LIBRARY.matcher(Command.run(out, ldd).output()).results().toList()) {
      Path library = Path.of(match.group(2));
      if (!HOSTS_OWN.matcher(match.group(1)).matches()) {
        Files.copy(library, out.resolve("lib/" + match.group(1)), REPLACE_EXISTING);
      }
      // The library loads this one only when it runs.
      Path plugin = library.resolveSibling("libgomp-plugin-nvptx.so.1");
      if (job.variant().toolchain() == Toolchain.OPENACC && Files.exists(plugin)) {
        Files.copy(plugin, out.resolve("lib/" + plugin.getFileName()), REPLACE_EXISTING);
      }
    }
  }
}
