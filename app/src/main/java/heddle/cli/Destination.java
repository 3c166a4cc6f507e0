package heddle.cli;

import heddle.api.FileResult;
import heddle.files.Cause;
import heddle.files.Inputs;
import heddle.files.Replacement;
import heddle.files.SourceFile;
import heddle.report.UnifiedDiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where the new contents of files go. */
sealed interface Destination {
  /** The files that this writes and that must not be inputs. */
  default List<Path> outputs() {
    return List.of();
  }

  /** The file to name when the output for an input can't be written. */
  default Path pathFor(Path input) {
    return input;
  }

  void write(FileResult file, Terminal terminal) throws IOException;

  default void writeCompanions(FileResult file, Terminal terminal) throws IOException {
    CodeletFiles.writeBeside(pathFor(file.path()), file);
  }

  /** Writes a file's output if it has one, and tells the user if that fails. */
  default void deliver(FileResult file, Terminal terminal) {
    if (file.failure().isPresent()) {
      return;
    }
    try {
      writeCompanions(file, terminal);
      write(file, terminal);
    } catch (IOException e) {
      terminal.error(pathFor(file.path()), "cannot write: " + Cause.of(e));
    }
  }

  record StandardOutput() implements Destination {
    @Override
    public void writeCompanions(FileResult file, Terminal terminal) throws IOException {
      if (!file.companions().isEmpty()) {
        throw new IOException("its plug-ins need a directory; give -o DIR/");
      }
    }

    @Override
    public void write(FileResult file, Terminal terminal) throws IOException {
      if (file.kernels().isPresent()) {
        throw new IOException(
            "its kernels need a second file; give -o DIR, -o FILE.c or --in-place");
      }
      terminal.emit(file.output());
    }
  }

  record OneFile(Path path) implements Destination {
    @Override
    public List<Path> outputs() {
      return List.of(path);
    }

    @Override
    public Path pathFor(Path input) {
      return path;
    }

    @Override
    public void write(FileResult file, Terminal terminal) throws IOException {
      byte[] kernels = file.kernels().orElse(null);
      if (kernels == null) {
        Replacement.write(path, file.output());
      } else if (path.toString().endsWith(".cu")) {
        CudaFiles.write(CudaFiles.renamed(path, ".c"), file.output(), file);
        Replacement.write(path, kernels);
      } else {
        CudaFiles.write(CudaFiles.kernelsBeside(path), kernels, file);
        Replacement.write(path, file.output());
      }
    }
  }

  /** {@code derived} are the names so far that aren't the inputs' own. */
  record Directory(Path directory, Inputs inputs, Set<Path> derived) implements Destination {
    Directory(Path directory, Inputs inputs) {
      this(directory, inputs, new HashSet<>());
    }

    private Path claim(Path path) throws IOException {
      if (!derived.add(path)) {
        throw new IOException(path + " is another input's output too");
      }
      return path;
    }

    @Override
    public List<Path> outputs() {
      return inputs.files().stream().map(this::pathFor).toList();
    }

    @Override
    public Path pathFor(Path input) {
      return directory.resolve(inputs.belowRoot(input));
    }

    @Override
    public void write(FileResult file, Terminal terminal) throws IOException {
      Path target = Replacement.destination(pathFor(file.path()));
      Files.createDirectories(target.getParent());
      if (file.kernels().isPresent()) {
        CudaFiles.write(claim(CudaFiles.kernelsBeside(target)), file.kernels().get(), file);
      }
      if (file.isCuda()) {
        CudaFiles.write(claim(CudaFiles.renamed(target, ".cu")), file.output(), file);
      } else {
        Replacement.write(target, file.output());
      }
    }
  }

  record InPlace() implements Destination {
    @Override
    public void write(FileResult file, Terminal terminal) throws IOException {
      if (file.kernels().isPresent()) {
        CudaFiles.write(CudaFiles.kernelsBeside(file.path()), file.kernels().get(), file);
      }
      if (!file.changed()) {
        return;
      }
      // The file already has its output if a link to it was an earlier input.
      byte[] current = SourceFile.read(file.path());
      if (Arrays.equals(current, file.input())) {
        Replacement.write(file.path(), file.output());
      } else if (!Arrays.equals(current, file.output())) {
        throw new IOException("the file changed while Heddle was working on it");
      }
    }
  }

  /** Names each file by its real path, because patch tools refuse links and {@code ..}. */
  final class Patch implements Destination {
    private final Set<Path> patched = new HashSet<>();

    private static Path nameOf(Path real) throws IOException {
      Path here = Path.of("").toRealPath();
      return real.subpath(real.startsWith(here) ? here.getNameCount() : 0, real.getNameCount());
    }

    private static void patchBeside(Path real, byte[] text, Terminal terminal) throws IOException {
      terminal.emit(UnifiedDiff.of(nameOf(real).toString(), CodeletFiles.current(real), text));
    }

    @Override
    public void writeCompanions(FileResult file, Terminal terminal) throws IOException {
      for (Map.Entry<String, byte[]> each : file.companions().entrySet()) {
        Path path = file.path().toRealPath().resolveSibling(each.getKey());
        if (patched.add(path)) {
          patchBeside(path, each.getValue(), terminal);
        }
      }
    }

    @Override
    public void write(FileResult file, Terminal terminal) throws IOException {
      Path real = file.path().toRealPath();
      if (patched.add(real)) {
        terminal.emit(UnifiedDiff.of(nameOf(real).toString(), file.input(), file.output()));
        if (file.kernels().isPresent()) {
          Path beside = CudaFiles.kernelsBeside(real);
          CudaFiles.checkFree(beside, file);
          patchBeside(beside, file.kernels().get(), terminal);
        }
      }
    }
  }
}
