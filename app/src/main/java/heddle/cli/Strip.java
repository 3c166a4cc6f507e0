package heddle.cli;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.files.Inputs;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "strip",
    description = "Remove what Heddle inserted, giving back the original bytes.",
    footerHeading = Subcommand.EXAMPLES,
    footer = {"  heddle strip parallel.c > kernel.c", "  heddle strip src --in-place"})
final class Strip extends Subcommand {
  @Mixin FileOptions files = new FileOptions();
  @Mixin ProjectOptions project = new ProjectOptions();

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    if (!compilerFlags.isEmpty()) {
      throw new UsageException("strip takes no compiler flags");
    }
    Interruption.watch(files.inPlace, terminal, () -> strip(terminal));
  }

  private void strip(Terminal terminal) {
    Inputs inputs = files.select(project.find(files.paths), terminal).inputs();
    Destination destination =
        files.destination(inputs).orElseThrow(FileOptions::missingDestination);
    Overwrites.forbid(inputs.files(), destination.outputs());
    for (FileResult result : Heddle.stripAll(inputs.files())) {
      terminal.troubles(result);
      destination.deliver(result, terminal);
    }
  }
}
