package heddle.clang;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import heddle.clang.TranslationUnit.Purpose;
import heddle.llvm.Bitcode;
import heddle.llvm.Toolchain;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives Clang and libclang the same flags, and texts that stand in for files. Owns a temporary
 * directory.
 */
final class Compilation implements AutoCloseable {
  /** Shared with libclang, as both views must see the same predefined macros. */
  private static final List<String> READING =
      List.of(
          "--no-default-config",
          "-O1",
          "-fno-math-errno",
          "-ffp-contract=off",
          "-U_FORTIFY_SOURCE",
          // Unlike -w, this also lifts the errors for old C that GCC only warns of.
          "-Wno-everything",
          "-w");

  /** C that Clang takes as C++, and that nvcc or the GCC behind it doesn't. */
  private static final List<String> STRICT =
      Stream.of(
              "vla-cxx-extension",
              "c99-designator",
              "reorder-init-list",
              "c++11-narrowing",
              "register",
              "c11-extensions",
              "address-of-temporary",
              "reserved-user-defined-literal",
              "increment-bool",
              "invalid-source-encoding",
              "return-mismatch")
          .map(warning -> "-Werror=" + warning)
          .toList();

  private static final List<String> TO_BITCODE =
      List.of(
          "-emit-llvm",
          "-g",
          "-fdebug-compilation-dir=.",
          "-fno-pointer-tbaa",
          "-Xclang",
          "-disable-llvm-passes",
          "-Xclang",
          "-disable-lifetime-markers");

  private static final Supplier<Path> STAND_INS = Suppliers.memoize(Compilation::unpackStandIns);

  private final Translation translation;
  private final Path path;
  private final Flags flags;
  private final Path scratch;
  private final Path text;
  private final boolean remapped;
  private final @Nullable Confinement confinement;
  private @Nullable ClangRun last;
  private boolean strict;

  Compilation(Translation translation, List<String> flags) throws CompileException, IOException {
    this.translation = translation;
    this.path = translation.root();
    this.flags =
        Flags.of(
            path,
            Stream.concat(
                    flags.stream(),
                    translation.texts().values().stream().map(Flags::setIn).flatMap(List::stream))
                .toList());
    for (Path file : translation.texts().keySet()) {
      if (!file.equals(path) && file.toString().contains(";")) {
        throw new CompileException(
            file + ": error: Clang can't replace a header with ';' in its path");
      }
    }
    this.scratch = Files.createTempDirectory("heddle");
    // Clang's driver wants its input to exist, even when the content comes from elsewhere.
    this.remapped = Files.isRegularFile(path) && !path.toString().contains(";");
    // Under its own name, it lies deep enough that an #include "../x.h" finds nothing.
    this.text = scratch.resolve(remapped ? "a/heddle-input" : "a/a/a/a/a/a/heddle-input");
    this.confinement =
        this.flags.confinement().isEmpty()
            ? null
            : new Confinement(
                this.flags.confinement().get(),
                scratch.resolve("a"),
                STAND_INS.get(),
                scratch.resolve("overlay"));
  }

  boolean isCpp() {
    return flags.cpp();
  }

  Translation translation() {
    return translation;
  }

  /** The name under which Clang knows the main file. */
  String mainFile() {
    return nameOf(translation.file());
  }

  /** The texts that stand in for files, by the names under which Clang knows those. */
  Map<String, SourceText> texts() {
    Map<String, SourceText> texts = new LinkedHashMap<>();
    translation.texts().forEach((file, content) -> texts.put(nameOf(file), content));
    return texts;
  }

  private String nameOf(Path file) {
    return file.equals(path) ? input() : file.toString();
  }

  /** The name under which Clang knows the root. */
  String input() {
    String name = (remapped ? path : text).toString();
    return name.startsWith("-") || name.startsWith("@") ? "./" + name : name;
  }

  /** What Clang and libclang both need to read the file. */
  List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    if (!remapped) {
      arguments.addAll(List.of("-iquote", path.toAbsolutePath().resolveSibling(".").toString()));
    }
    if (confinement == null) {
      arguments.addAll(List.of("-resource-dir", Toolchain.resourceDirectory().toString()));
      arguments.addAll(List.of("-isystem", STAND_INS.get().toString()));
    } else {
      arguments.addAll(confinement.arguments());
    }
    arguments.addAll(flags.meaning());
    arguments.addAll(READING);
    if (strict) {
      arguments.remove("-w");
      arguments.addAll(STRICT);
    }
    arguments.addAll(List.of("-x", flags.cpp() ? "c++" : "c"));
    return arguments;
  }

  Bitcode compile(byte[] source) throws CompileException, IOException {
    return start(source).bitcode();
  }

  /**
   * Asks libclang, which spares a process. A text that nests too deeply has been refused by now.
   * Errors always come from a parse of the whole text.
   */
  List<Problem> check(List<String> leadingHeaders) throws CompileException, IOException {
    Optional<byte[]> preamble =
        Preambles.of(leadingHeaders, flags, () -> precompile(leadingHeaders));
    return preamble.isPresent() && passesWith(preamble.get()) ? List.of() : problemsWith();
  }

  /** The same, with those extensions as errors that only Clang has. */
  List<Problem> checkStrictly(List<String> leadingHeaders) throws CompileException, IOException {
    strict = true;
    return check(leadingHeaders);
  }

  TranslationUnit parse(Purpose purpose, boolean strictly) throws CompileException {
    strict = strictly;
    return new TranslationUnit(input(), mainFile(), texts(), "", arguments(), purpose);
  }

  private boolean passesWith(byte[] preamble) throws IOException {
    Path file = Files.write(preambleFile(), preamble);
    try {
      // Clang would look for the text that it was made from.
      return problemsWith("-Xclang", "-fno-validate-pch", "-include-pch", file.toString())
          .isEmpty();
    } catch (CompileException unparsed) {
      return false;
    }
  }

  private List<Problem> problemsWith(String... more) throws CompileException {
    try (var unit =
        new TranslationUnit(input(), mainFile(), texts(), "", checking(more), Purpose.ERRORS)) {
      return unit.problems();
    }
  }

  private List<String> checking(String... more) {
    return Stream.of(arguments(), flags.dialects(), List.of(more)).flatMap(List::stream).toList();
  }

  /** Not by libclang, which would take over the JVM's signal handlers to write the file. */
  private byte[] precompile(List<String> headers) throws IOException {
    Path lines = Path.of(preambleFile() + ".h");
    Files.write(lines, headers.stream().map(each -> "#include " + each).toList());
    String kind = isCpp() ? "c++-header" : "c-header";
    // The result outlives this file, so it must hold its text.
    List<String> command =
        checking("-Xclang", "-fmodules-embed-file=" + lines, "-x", kind, lines.toString());
    return new ClangRun(command, scratch, path, text).output().orElse(new byte[0]);
  }

  private Path preambleFile() throws IOException {
    return Files.createDirectories(scratch.resolve("a")).resolve("heddle-preamble");
  }

  /** Starts to compile a text. The run before it must have given its result. */
  ClangRun start(byte[] source) throws IOException {
    MoreFiles.createParentDirectories(text);
    List<String> command = arguments();
    command.addAll(TO_BITCODE);
    command.addAll(confinement == null ? List.of("-c") : Confinement.toText());
    int count = 0;
    for (Map.Entry<Path, SourceText> file : translation.with(source).texts().entrySet()) {
      boolean root = file.getKey().equals(path);
      Path standIn = root ? text : text.resolveSibling("heddle-header-" + count++);
      Files.write(standIn, file.getValue().bytes());
      if (remapped || !root) {
        command.addAll(
            List.of("-Xclang", "-remap-file", "-Xclang", nameOf(file.getKey()) + ";" + standIn));
      }
    }
    command.add(input());
    ClangRun run = new ClangRun(command, scratch, path, text);
    last = run;
    // The first time, this takes about as long as Clang does.
    Toolchain.loadLibraries();
    return run;
  }

  private static Path unpackStandIns() {
    try {
      byte[] omp = Resources.toByteArray(Resources.getResource(Compilation.class, "omp.h"));
      byte[] acc = Resources.toByteArray(Resources.getResource(Compilation.class, "openacc.h"));
      String version = Integer.toHexString(Arrays.deepHashCode(new byte[][] {omp, acc}));
      return Toolchain.cached(
          "include-" + version,
          directory -> {
            Files.write(directory.resolve("omp.h"), omp);
            Files.write(directory.resolve("openacc.h"), acc);
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    if (last != null) {
      last.stop();
    }
    MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
