package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import heddle.api.ProjectException;
import heddle.cc.Request;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;

/** Picks the command, parses its arguments, and turns whatever goes wrong into one line. */
@Command(
    name = "heddle",
    customSynopsis = "heddle [COMMAND] PATH... [options] [-- compiler flags]",
    description =
        "Finds the loops of C and C++ files that can run in parallel, and inserts OpenMP or OpenACC directives.",
    footer = "%nSee 'heddle COMMAND --help' for a command's options.")
public final class Main {
  private static final String DEFAULT_COMMAND = "annotate";
  private static final Set<String> HELP = Set.of("-h", "--help");

  /** Only the chosen command's options are reflected on, which keeps the start short. */
  static final ImmutableMap<String, Supplier<Subcommand>> COMMANDS =
      ImmutableMap.<String, Supplier<Subcommand>>builder()
          .put(DEFAULT_COMMAND, Annotate::new)
          .put("translate", Translate::new)
          .put("check", Check::new)
          .put("explain", Explain::new)
          .put("strip", Strip::new)
          .put("report", Report::new)
          .put("verify", Verify::new)
          .put("calibrate", Calibrate::new)
          .put("tune", Tune::new)
          .put("cc", Cc::new)
          .put("serve", Serve::new)
          .buildOrThrow();

  private Main() {}

  public static void main(String[] arguments) {
    // System.out would swallow a failed write.
    System.exit(run(List.of(arguments), new FileOutputStream(FileDescriptor.out), System.err));
  }

  /** Runs one command line, and gives its exit status. */
  static int run(List<String> arguments, OutputStream out, OutputStream err) {
    Terminal terminal = new Terminal(out, err);
    try {
      Optional<Request> compilation =
          arguments.indexOf("cc") == 0
              ? Request.of(arguments.subList(1, arguments.size()))
              : Optional.empty();
      if (compilation.isPresent()) {
        return Cc.launch(compilation.get(), new PrintStream(err, true, UTF_8));
      }
      dispatch(arguments, terminal);
    } catch (ParameterException e) {
      terminal.error(e.getMessage() + "; see 'heddle --help'");
    } catch (UsageException | InvalidPathException | ProjectException e) {
      terminal.error(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      terminal.fault(e);
    }
    return terminal.status();
  }

  private static void dispatch(List<String> arguments, Terminal terminal) {
    if (arguments.isEmpty()) {
      throw new UsageException("no input files; see 'heddle --help'");
    }
    if (HELP.contains(arguments.get(0))) {
      CommandLine overview = new CommandLine(new Main());
      COMMANDS.values().forEach(command -> overview.addSubcommand(command.get()));
      terminal.emit(overview.getUsageMessage(Ansi.OFF).getBytes(UTF_8));
      return;
    }
    boolean named = COMMANDS.containsKey(arguments.get(0));
    Subcommand command =
        requireNonNull(COMMANDS.get(named ? arguments.get(0) : DEFAULT_COMMAND)).get();
    int dashes = arguments.contains("--") ? arguments.indexOf("--") : arguments.size();
    CommandLine parser = parser(command);
    parser.parseArgs(arguments.subList(named ? 1 : 0, dashes).toArray(String[]::new));
    if (parser.isUsageHelpRequested()) {
      parser.setCommandName("heddle " + parser.getCommandName());
      terminal.emit(parser.getUsageMessage(Ansi.OFF).getBytes(UTF_8));
    } else if (parser.isVersionHelpRequested()) {
      String version =
          requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "dev");
      terminal.emit(("heddle " + version + "\n").getBytes(UTF_8));
    } else {
      command.run(arguments.stream().skip(dashes + 1L).toList(), terminal);
    }
  }

  static CommandLine parser(Subcommand command) {
    // Picocli would otherwise load JDBC and java.time to convert types that no option has.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    // It would also open every jar in search of Groovy.
    System.setProperty("picocli.disable.closures", "true");
    return new CommandLine(command).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
  }
}
