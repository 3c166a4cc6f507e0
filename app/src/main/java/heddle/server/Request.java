package heddle.server;

import com.fasterxml.jackson.databind.JsonNode;
import heddle.api.Options;
import heddle.api.Target;
import heddle.report.Spelling;
import java.util.List;

/**
 * What a client asks of a command, checked.
 *
 * @param options without the flags, which depend on where the files are put
 * @param keepGoing whether a file that doesn't compile is only noted in the report
 */
record Request(
    Command command,
    List<Upload> files,
    Options options,
    AllowedFlags flags,
    List<Rendering> render,
    boolean keepGoing) {
  private static final int MAX_PATTERNS = 64;

  static Request of(Command command, JsonNode body) {
    Fields fields = Fields.of(body);
    Options.Builder options =
        command == Command.CHECK ? Options.builder() : writing(command, fields);
    List<String> functions = fields.texts("functions");
    if (functions.size() > MAX_PATTERNS) {
      throw new Problem(
          Problem.Code.TOO_LARGE, "a request may name " + MAX_PATTERNS + " functions at most");
    }
    options.functions(functions).wholeProgram(fields.isOn("wholeProgram"));
    Request request =
        new Request(
            command,
            Upload.allOf(fields),
            options.build(),
            AllowedFlags.of(fields.texts("flags")),
            fields.choices("render", Rendering.class),
            fields.isOn("keepGoing"));
    fields.refuseOthers();
    return request;
  }

  /** The options that decide which directives are written. */
  private static Options.Builder writing(Command command, Fields fields) {
    Target target = fields.choice("target", Target.class).orElse(Target.OPENMP);
    if (command == Command.ANNOTATE && !target.isAnnotatable()) {
      throw fields.wrong("target", Spelling.of(target) + " is only for translate");
    }
    boolean kernels = fields.isOn("accKernels");
    if (kernels && target != Target.OPENACC) {
      throw fields.wrong("accKernels", "needs the target openacc");
    }
    Options.Builder options =
        Options.builder()
            .target(target)
            .accKernels(kernels)
            .exactFloat(fields.isOn("exactFloat"))
            .restructure(fields.isOn("restructure"));
    fields.count("minWork").ifPresent(options::minWork);
    return options;
  }
}
