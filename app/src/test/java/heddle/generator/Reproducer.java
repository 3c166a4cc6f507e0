package heddle.generator;

import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Target;
import java.util.List;

/** A fault as a C file: the function, and in comments what happened and what Heddle made of it. */
final class Reproducer {
  private Reproducer() {}

  static String of(long seed, Fault fault, boolean restructure) {
    String source = new Listing(List.of(fault.specimen())).plain();
    String heading =
        "%s fault in function %d of seed %d, %s"
            .formatted(fault.kind(), fault.specimen().origin(), seed, fault.detail());
    return source + "\n" + comment(heading + "\n\n" + heddleOn(source, fault, restructure));
  }

  private static String heddleOn(String source, Fault fault, boolean restructure) {
    if (fault.kind() == Fault.Kind.INTERNAL) {
      return "";
    }
    try {
      FileResult result =
          Annotator.annotate(
              source,
              switch (fault.kind()) {
                case DEVICE -> Target.OPENMP_GPU;
                case OPENACC -> Target.OPENACC;
                default -> Target.OPENMP;
              },
              fault.specimen().minWork(),
              restructure);
      if (!Observation.CLAIMS.contains(fault.kind())) {
        String output = new String(result.output(), UTF_8);
        return "With --min-work %d:".formatted(fault.specimen().minWork())
            + output.substring(output.indexOf(Listing.START) + Listing.START.length());
      }
      StringBuilder text = new StringBuilder();
      for (LoopResult loop : result.loops()) {
        List<String> ranges =
            loop.bounds().stream()
                .map(bounds -> bounds.range().orElse(bounds.name() + "[?]"))
                .toList();
        text.append(
            "line %d: %s if %s %s\n  bounds %s\n  notes %s\n"
                .formatted(
                    loop.line(),
                    loop.verdict(),
                    loop.conditions(),
                    loop.clauses(),
                    ranges,
                    loop.notes()));
      }
      return text.toString();
    } catch (Rejection rejection) {
      return rejection.getMessage();
    }
  }

  /** A backslash would carry a line comment over into the next line, which is one too. */
  private static String comment(String text) {
    return text.strip().replaceAll("(?m)^", "// ") + "\n";
  }
}
