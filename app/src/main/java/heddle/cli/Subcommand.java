package heddle.cli;

import java.util.List;
import picocli.CommandLine.Command;

/** A command whose fields picocli fills from the arguments. */
@Command(mixinStandardHelpOptions = true, sortOptions = false, abbreviateSynopsis = true)
abstract class Subcommand {
  static final String EXAMPLES = "%nExamples:%n";

  /** Does the work. {@code compilerFlags} are the arguments after {@code --}. */
  abstract void run(List<String> compilerFlags, Terminal terminal);
}
