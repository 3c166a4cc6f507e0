package heddle.cc;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;

/** The objects of a call that both compiles and links. They go when it ends, also by a signal. */
final class Intermediates implements AutoCloseable {
  private final Call call;
  private final Deque<File> files = new ArrayDeque<>();

  Intermediates(Call call) {
    this.call = call;
  }

  /**
   * Some outputs are named after the object. They get the names that GCC gives them in one step.
   */
  String objectFor(Call.Argument source) throws IOException {
    String stem = Call.withoutExtension(source.baseName());
    String program = Call.withoutExtension(call.output().orElse("a"));
    String name = ("/" + program).endsWith("/" + stem) ? program : program + "-" + stem;
    File object = call.compiler().directory().resolve(name + ".o").toAbsolutePath().toFile();
    boolean named =
        call.has("--coverage", "-ftest-coverage", "-fprofile-", "-gsplit-dwarf", "-fstack-usage");
    if (!named || program.startsWith("/dev/") || !object.createNewFile()) {
      File directory = Files.createTempDirectory("heddle").toFile();
      own(directory);
      object = new File(directory, stem + ".o");
    }
    own(object);
    return object.getPath();
  }

  private void own(File file) {
    file.deleteOnExit();
    files.push(file);
  }

  @Override
  public void close() {
    files.removeIf(File::delete);
  }
}
