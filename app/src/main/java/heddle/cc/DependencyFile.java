package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The file in which a compiler tells the build tool what an object was made from. The compiler
 * writes it while it preprocesses the user's own source, so it knows nothing of the copy.
 *
 * @param flags those that make the compiler write it, with no name left to a default
 */
record DependencyFile(Path path, List<String> flags) {
  static Optional<DependencyFile> of(Call call, Call.Argument source) {
    List<String> flags = call.wordsOf(Call.Role.DEPENDENCIES);
    String stem = Call.withoutExtension(source.baseName());
    String file = call.output().map(Call::withoutExtension).orElse(stem) + ".d";
    if (call.has("-MD", "-MMD")) {
      if (!call.has("-MF")) {
        flags.addAll(List.of("-MF", file));
      }
      if (!call.has("-MT", "-MQ")) {
        flags.addAll(List.of("-MQ", call.output().orElse(stem + ".o")));
      }
    } else if (!call.has("-Wp,-MD,", "-Wp,-MMD,")) {
      return Optional.empty();
    } else if (!call.has("-MT", "-MQ") && call.output().isPresent() && call.compiler().isClang()) {
      // Unlike GCC, it takes these for -MD and -MMD.
      flags.addAll(List.of("-MQ", call.output().get()));
    }
    for (Call.Argument argument : call.all(Call.Role.DEPENDENCIES)) {
      if (argument.first().startsWith("-MF")) {
        file = argument.value("-MF".length());
      } else if (argument.first().startsWith("-Wp,")) {
        file = Splitter.on(',').splitToList(argument.first()).get(2);
      }
    }
    return Optional.of(new DependencyFile(call.compiler().directory().resolve(file), flags));
  }

  /** Adds prerequisites, each with an empty rule, so that one may be deleted. */
  void add(Collection<Path> files) throws IOException {
    String text = Files.readString(path, ISO_8859_1);
    int end = text.indexOf('\n');
    while (end > 0 && text.charAt(end - 1) == '\\') {
      end = text.indexOf('\n', end + 1);
    }
    end = end < 0 ? text.length() : end;
    StringBuilder rule = new StringBuilder(text.substring(0, end));
    StringBuilder rest = new StringBuilder(text.substring(end));
    for (Path file : files) {
      String name =
          SourceText.encode(file.toString())
              .replace("$", "$$")
              .replace("#", "\\#")
              .replace(" ", "\\ ");
      rule.append(" \\\n ").append(name);
      rest.append('\n').append(name).append(":\n");
    }
    Files.writeString(path, rule.append(rest), ISO_8859_1);
  }
}
