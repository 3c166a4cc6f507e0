package heddle.cli;

import heddle.api.ConstructResult;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Project;
import heddle.files.Inputs;
import heddle.report.Diagnostic;
import heddle.report.Spelling;
import heddle.report.Verdicts;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Find races and wrong clauses in existing directives, and exit with 1 if there is a fault.",
      "Arguments after -- go to Clang."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  heddle check solver.c",
      "  heddle check src --fix -I include",
      "  heddle check -p build --report faults.sarif"
    })
final class Check extends Subcommand {
  @Parameters(arity = "0..*", paramLabel = "PATH", description = FileOptions.PATHS)
  List<Path> paths = new ArrayList<>();

  @Option(names = "--fix", description = "Apply the known fixes to the files.")
  boolean fix;

  @Option(names = "--diff", description = "Print the known fixes as a patch.")
  boolean diff;

  @Mixin ProjectOptions project = new ProjectOptions();
  @Mixin ReadingOptions reading = new ReadingOptions();
  @Mixin ReportOptions reports = new ReportOptions();
  @Mixin JobOptions jobs = new JobOptions();

  @Override
  void run(List<String> compilerFlags, Terminal terminal) {
    if (fix && diff) {
      throw new UsageException("give only one of --fix and --diff");
    }
    jobs.check();
    reports.check();
    Interruption.watch(fix, terminal, () -> check(compilerFlags, terminal));
  }

  private void check(List<String> compilerFlags, Terminal terminal) {
    Project found = project.find(paths);
    Options asked = reading.over(found.options(), compilerFlags).build();
    Selection selection = Selection.of(paths, found, terminal);
    Options options = selection.narrow(asked, terminal);
    Inputs inputs = selection.inputs();
    Overwrites.forbid(inputs.files(), reports.paths());
    List<FileResult> results =
        terminal.withProgress(
            inputs.files().size(),
            progress -> Heddle.checkAll(inputs.files(), options, jobs.threads, progress));
    Destination destination = fix ? new Destination.InPlace() : new Destination.Patch();
    int failed = 0;
    long fixable = 0;
    for (FileResult result : results) {
      show(result, terminal);
      int errors = terminal.errors();
      terminal.troubles(result);
      if (fix || diff) {
        destination.deliver(result, terminal);
      }
      if (terminal.errors() == errors) {
        fixable += new Verdicts(result.constructs()).fixes();
      } else {
        failed++;
      }
    }
    reports.write(options, results, terminal);
    // A lone file's error says all there is to say.
    if (!inputs.single() || failed == 0) {
      Verdicts all =
          new Verdicts(results.stream().flatMap(file -> file.constructs().stream()).toList());
      terminal.say(
          ("heddle: "
                  + all.summary(
                      results.stream().filter(file -> file.failure().isEmpty()).count(), failed))
              + (fixable == 0
                  ? ""
                  : (fix ? "; fixed " : "; --fix mends ") + Spelling.count(fixable, "fault")));
    }
  }

  private static void show(FileResult file, Terminal terminal) {
    SourceText source = new SourceText(file.input());
    for (ConstructResult construct : file.constructs()) {
      Diagnostic.doubt(file.path(), construct).ifPresent(terminal::say);
      for (ConstructResult.Finding finding : construct.findings()) {
        terminal.found(Diagnostic.headline(file.path(), construct, finding));
        Diagnostic.details(source, finding).forEach(terminal::say);
      }
    }
  }
}
