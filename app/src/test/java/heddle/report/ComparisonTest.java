package heddle.report;

import static heddle.report.Samples.annotated;
import static heddle.report.Samples.refused;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void loopsAreFollowedThroughEditsAndIntoAnotherTree() {
    RunReport before =
        Samples.of(
            file(
                "old/a.c",
                "for (a);\nfor (b);\nfor (c);\n",
                annotated(1),
                refused(2, "errno", "why"),
                annotated(3)));
    RunReport after =
        Samples.of(
            file(
                "new/a.c",
                "for (new);\nfor (a);\nfor (edited);\nfor (c);\n",
                refused(1, "errno", "why"),
                annotated(2),
                annotated(3),
                refused(4, "errno", "why")));
    assertThat(String.join("\n", Comparison.of(before, after)))
        .containsPattern("\nloops +3 +4\n")
        .endsWith(
            """
            no longer parallel:
              new/a.c:4:1: in f: parallel, annotated -> serial, left (errno): why

            now parallel:
              new/a.c:3:1: in f: serial, left (errno) -> parallel, annotated

            new loops:
              new/a.c:1:1: in f: serial, left (errno)\
            """);
  }

  @Test
  void aFileThatStopsCompilingIsALoss() {
    RunReport before = Samples.of(file("a.c", "for (a);", annotated(1)), file("b.c", ""));
    RunReport after =
        Samples.of(
            FileResult.failed(Path.of("a.c"), new byte[0], Failure.badInput("no such file")));
    assertThat(Comparison.of(before, after))
        .endsWith(
            "no longer parallel:",
            "  a.c: 1 of 1 loop annotated -> no output: no such file",
            "",
            "files:",
            "  b.c: removed, 0 of 0 loops annotated");
  }

  @Test
  void equalReportsDifferInNothing() {
    assertThat(String.join("\n", Comparison.of(Samples.full("a"), Samples.full("a"))))
        .containsPattern("speed-up +2.00x +2.00x")
        .endsWith("every loop has the same verdict, action and cause");
  }

  private static FileResult file(String path, String source, LoopResult... loops) {
    return Samples.file(path, source, source, loops);
  }
}
