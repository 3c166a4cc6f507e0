package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Writes the man page and the shell completion from the commands' own descriptions. The build runs
 * it.
 *
 * <p>Picocli's generator of man pages gives AsciiDoc, which needs Ruby to become roff, and spells
 * an option with a value as {@code -o, FILE}.
 */
public final class Manual {
  private Manual() {}

  /** Takes a directory for the two files, and Heddle's version. */
  public static void main(String[] arguments) throws IOException {
    Path directory = Files.createDirectories(Path.of(arguments[0]));
    Files.writeString(directory.resolve("heddle.1"), page(arguments[1]));
    Files.writeString(directory.resolve("heddle.bash"), completion());
  }

  /** The default command's options stand at the top too, as its name may be left out. */
  static String completion() {
    CommandLine tree = new CommandLine(new Annotate()).setCommandName("heddle");
    Main.COMMANDS.forEach((name, command) -> tree.addSubcommand(name, command.get()));
    // Where picocli has nothing to offer, as after -o or -I, the shell should offer files.
    return AutoComplete.bash("heddle", tree).replace("compopt +o default", "compopt -o default");
  }

  static String page(String version) throws IOException {
    String commands =
        Main.COMMANDS.values().stream()
            .map(command -> section(CommandSpec.forAnnotatedObject(command.get())))
            .collect(joining());
    return Resources.toString(Resources.getResource(Manual.class, "heddle.1"), UTF_8)
        .replace("@VERSION@", version)
        .replace("@COMMANDS@\n", commands);
  }

  private static String section(CommandSpec command) {
    StringBuilder roff = new StringBuilder(".SS \"heddle " + command.name() + "\"\n");
    roff.append(lines(command.usageMessage().description()));
    List<ArgSpec> arguments =
        Stream.<ArgSpec>concat(
                command.positionalParameters().stream(),
                command.options().stream()
                    .filter(option -> !option.usageHelp() && !option.versionHelp()))
            .filter(argument -> !argument.hidden())
            .toList();
    for (ArgSpec argument : arguments) {
      roff.append(".TP\n").append(tag(argument)).append('\n').append(lines(argument.description()));
    }
    String footer =
        command.usageMessage().footerHeading() + String.join("%n", command.usageMessage().footer());
    return roff + ".PP\n.nf\n" + lines(footer.replace("%n", "\n").strip()) + ".fi\n";
  }

  private static String tag(ArgSpec argument) {
    String value = "\\fI" + escaped(argument.paramLabel()) + "\\fR";
    if (!(argument instanceof OptionSpec option)) {
      return value;
    }
    String names = String.join(", ", option.names());
    return "\\fB"
        + escaped(option.negatable() ? names.replace("--", "--[no-]") : names)
        + "\\fR"
        + (option.arity().max() > 0 ? " " + value : "");
  }

  /** The empty character before each line keeps a leading dot from being a request. */
  private static String lines(String... texts) {
    return Stream.of(texts)
        .flatMap(String::lines)
        .map(line -> "\\&" + escaped(line) + "\n")
        .collect(joining());
  }

  /** Roff would set these as typographic signs, which can't be pasted into a shell. */
  private static String escaped(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga")
        .replace("^", "\\(ha")
        .replace("~", "\\(ti");
  }
}
