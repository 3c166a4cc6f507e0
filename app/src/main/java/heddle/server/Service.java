package heddle.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Limits;
import heddle.api.Options;
import heddle.report.FileReport;
import heddle.report.JsonReport;
import heddle.report.RunReport;
import heddle.report.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes the files of a request through one run, as the command line does, and shapes the answer.
 */
final class Service {
  /** The words of any other failure may name the server's paths. */
  private static final ImmutableSet<Failure.Kind> CLIENTS_FAULT =
      ImmutableSet.of(Failure.Kind.BAD_INPUT, Failure.Kind.LIMIT);

  private final Limits limits;
  private final Consumer<String> faults;

  /** {@code faults} hears the cause of each fault that is the server's. */
  Service(Limits limits, Consumer<String> faults) {
    this.limits = limits;
    this.faults = faults;
  }

  /** The body of the answer. Throws a {@link Problem} if a file has no output. */
  ObjectNode answer(Request request, int threads)
      throws IOException, JsonReport.UnreadableException {
    JsonNode tree = report(request, threads);
    RunReport report = JsonReport.read(Json.print(tree));
    ObjectNode answer = Json.MAPPER.createObjectNode();
    answer.set("files", outputs(request, report));
    answer.set("report", tree);
    for (Rendering rendering : request.render()) {
      answer.withObjectProperty("rendered").put(Spelling.of(rendering), rendering.of(report));
    }
    refuse(report, Failure.Kind.LIMIT, Problem.Code.LIMIT, answer);
    if (!request.keepGoing()) {
      refuse(report, Failure.Kind.BAD_INPUT, Problem.Code.BAD_INPUT, answer);
    }
    return answer;
  }

  private JsonNode report(Request request, int threads) throws IOException {
    try (Sandbox sandbox = new Sandbox()) {
      List<Path> paths = new ArrayList<>();
      for (Upload file : request.files()) {
        Path path = sandbox.add(file);
        if (file.isAnnotated()) {
          paths.add(path);
        }
      }
      Options options =
          request.options().toBuilder()
              .compilerFlags(sandbox.confining(request.flags()))
              .limits(limits)
              .build();
      List<FileResult> results = run(request.command(), paths, options, threads);
      RunReport report = RunReport.of(options.target(), results, Optional.empty());
      return sandbox.withOwnNames(Json.MAPPER.readTree(JsonReport.of(report)));
    }
  }

  /** A worker may die of something other than this request, so a second one gets a try. */
  private List<FileResult> run(Command command, List<Path> paths, Options options, int threads) {
    for (int attempt = 0; attempt < 2; attempt++) {
      List<FileResult> results = command.run(paths, options, threads);
      Optional<Failure> fault =
          results.stream()
              .flatMap(result -> result.failure().stream())
              .filter(failure -> !CLIENTS_FAULT.contains(failure.kind()))
              .findFirst();
      if (fault.isEmpty()) {
        return results;
      }
      faults.accept(fault.get().message());
    }
    throw new Problem(
        Problem.Code.INTERNAL, "Heddle failed on these files; the server's log says how");
  }

  private static ArrayNode outputs(Request request, RunReport report) {
    Map<String, FileReport> results = Maps.uniqueIndex(report.files(), FileReport::path);
    ArrayNode files = Json.MAPPER.createArrayNode();
    for (Upload file : request.files()) {
      FileReport result = results.get(file.name());
      if (result == null) {
        files.add(file.echo(file.bytes()));
      } else if (result.failure().isEmpty()) {
        files.add(file.echo(result.output().bytes()));
      }
    }
    return files;
  }

  private static void refuse(
      RunReport report, Failure.Kind kind, Problem.Code code, ObjectNode answer) {
    for (FileReport file : report.files()) {
      Optional<Failure> failure = file.failure().filter(each -> each.kind() == kind);
      if (failure.isPresent()) {
        List<String> lines = failure.get().message().lines().toList();
        String cause =
            lines.stream()
                .filter(line -> line.contains("error: "))
                .findFirst()
                .orElse(Iterables.getFirst(lines, ""));
        throw new Problem(
            code, cause.startsWith(file.path() + ":") ? cause : file.path() + ": " + cause, answer);
      }
    }
  }
}
