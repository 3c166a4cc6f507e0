package heddle.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.Verification.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Samples the call stacks of the original, built with its own flags and {@code -g}. {@code
 * sample.c} takes them with a timer and glibc's unwinder, and {@code addr2line} gives each frame's
 * line, with those of the calls that were inlined there.
 */
final class Sampler {
  /** GNU addr2line misses inlined calls in the DWARF 5 of Clang. */
  private static final List<String> DEBUG_FLAGS = List.of("-g", "-gdwarf-4");

  private static final Pattern PLACE = Pattern.compile("(.*):(\\d+)(?: \\(discriminator \\d+\\))?");
  private static final int ADDRESSES_A_CALL = 2000;

  private final Workshop workshop;
  private final Path stage;

  /** A line of a file, which is named by its place in the copy. */
  record Line(Path place, int number) {}

  private record Frame(String address, String module) {}

  Sampler(Workshop workshop) {
    this.workshop = workshop;
    this.stage = workshop.scratch().stage();
  }

  /** For each sample, the lines that were running or waiting for a call. */
  Multiset<Set<Line>> samples(List<String> cc) throws IOException, Halt {
    Path library = library(cc);
    Workshop.Program program =
        workshop.build(
            "the version to profile",
            source -> source.original().bytes(),
            DEBUG_FLAGS,
            Problem.Kind.UNVERIFIABLE);
    Path file = Files.createFile(workshop.scratch().fresh(".samples"));
    // A blank in the temporary directory's name would split a path in LD_PRELOAD.
    workshop.run(
        program,
        Map.of(
            "LD_PRELOAD", before("LD_PRELOAD", library.getFileName()),
            "LD_LIBRARY_PATH", before("LD_LIBRARY_PATH", workshop.scratch().path()),
            "HEDDLE_SAMPLES", file.toString()),
        Problem.Kind.UNVERIFIABLE);

    Multiset<List<Frame>> stacks = read(file);
    SetMultimap<String, Frame> modules = HashMultimap.create();
    stacks
        .elementSet()
        .forEach(stack -> stack.forEach(frame -> modules.put(frame.module(), frame)));
    SetMultimap<Frame, Line> lines = HashMultimap.create();
    for (String module : modules.keySet()) {
      Path path = stage.resolve(module).normalize();
      Path binary =
          path.startsWith(stage) ? program.directory().resolve(stage.relativize(path)) : null;
      if (binary != null && Files.isRegularFile(binary)) {
        for (List<Frame> frames : Iterables.partition(modules.get(module), ADDRESSES_A_CALL)) {
          locate(binary, frames, lines);
        }
      }
    }
    Multiset<Set<Line>> samples = HashMultiset.create();
    stacks.forEachEntry(
        (stack, count) ->
            samples.add(
                stack.stream().flatMap(frame -> lines.get(frame).stream()).collect(toSet()),
                count));
    return samples;
  }

  private static String before(String variable, Path first) {
    String rest = requireNonNullElse(System.getenv(variable), "");
    return first + (rest.isEmpty() ? "" : ":" + rest);
  }

  private Path library(List<String> cc) throws IOException, Halt {
    Path source = workshop.scratch().fresh("-sample.c");
    Path library = workshop.scratch().fresh("-sample.so");
    Files.write(source, Resources.toByteArray(Resources.getResource(Sampler.class, "sample.c")));
    List<String> command = new ArrayList<>(cc);
    command.addAll(List.of("-std=gnu99", "-shared", "-fPIC", "-Wl,-z,now", "-x", "c"));
    command.addAll(List.of(source.toString(), "-o", library.toString()));
    succeed(command, "the sampler doesn't build: `" + cc.get(0) + "` ");
    return library;
  }

  private static Multiset<List<Frame>> read(Path file) throws IOException {
    Multiset<List<Frame>> stacks = HashMultiset.create();
    List<Frame> stack = new ArrayList<>();
    try (Lines lines = new Lines(file, List.of())) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        int space = line.indexOf(' ');
        if (space >= 0) {
          stack.add(new Frame(line.substring(0, space), Lines.decode(line.substring(space + 1))));
        } else {
          stacks.add(List.copyOf(stack));
          stack.clear();
        }
      }
    }
    return stacks;
  }

  private void locate(Path binary, List<Frame> frames, SetMultimap<Frame, Line> found)
      throws IOException, Halt {
    List<String> command =
        new ArrayList<>(List.of("addr2line", "-a", "-i", "-e", binary.toString()));
    frames.forEach(frame -> command.add(frame.address()));
    Path answer = succeed(command, "profiling needs addr2line, of binutils, which ").out();
    int index = -1;
    for (String line : Lines.decode(Files.readString(answer, ISO_8859_1)).lines().toList()) {
      Matcher place = PLACE.matcher(line);
      if (place.matches()) {
        Path file = stage.relativize(stage.resolve(place.group(1)).normalize());
        found.put(frames.get(index), new Line(file, Integer.parseInt(place.group(2))));
      } else if (line.startsWith("0x")) {
        index++;
      }
    }
  }

  @CanIgnoreReturnValue
  private Exit succeed(List<String> command, String subject) throws IOException, Halt {
    Exit exit = workshop.processes().run(command);
    if (exit.failure().isPresent()) {
      throw Halt.unverifiable(subject + exit.failure().get() + exit.lastWords());
    }
    return exit;
  }
}
