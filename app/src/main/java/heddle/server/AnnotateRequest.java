package heddle.server;

import com.fasterxml.jackson.databind.JsonNode;
import heddle.api.Options;
import heddle.api.Target;
import java.util.List;

/**
 * What {@code POST /api/v1/annotate} asks for, checked.
 *
 * @param options without the flags, which depend on where the files are put
 * @param keepGoing whether a file that doesn't compile is only noted in the report
 */
record AnnotateRequest(
    List<Upload> files,
    Options options,
    AllowedFlags flags,
    List<Rendering> render,
    boolean keepGoing) {
  private static final int MAX_PATTERNS = 64;

  static AnnotateRequest of(JsonNode body) {
    Fields fields = Fields.of(body);
    Target target = fields.choice("target", Target.class).orElse(Target.OPENMP);
    boolean kernels = fields.isOn("accKernels");
    if (kernels && target != Target.OPENACC) {
      throw fields.wrong("accKernels", "needs the target openacc");
    }
    List<String> functions = fields.texts("functions");
    if (functions.size() > MAX_PATTERNS) {
      throw new Problem(
          Problem.Code.TOO_LARGE, "a request may name " + MAX_PATTERNS + " functions at most");
    }
    Options.Builder options =
        Options.builder()
            .target(target)
            .accKernels(kernels)
            .exactFloat(fields.isOn("exactFloat"))
            .wholeProgram(fields.isOn("wholeProgram"))
            .functions(functions);
    fields.count("minWork").ifPresent(options::minWork);
    AnnotateRequest request =
        new AnnotateRequest(
            Upload.allOf(fields),
            options.build(),
            AllowedFlags.of(fields.texts("flags")),
            fields.choices("render", Rendering.class),
            fields.isOn("keepGoing"));
    fields.refuseOthers();
    return request;
  }
}
