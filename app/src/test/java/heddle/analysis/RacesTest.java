package heddle.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.ConstructResult;
import heddle.api.FileResult;
import heddle.report.Spelling;
import heddle.testing.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks the files under {@code resources/check}. The comment that ends a directive is its verdict,
 * or the code of its fault and whether that gets {@code fixed}. They are model-labelled.
 */
class RacesTest {
  private static final Pattern EXPECTED = Pattern.compile("#pragma (?:.*\\\\\n)*.*/\\* (.*) \\*/");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sharing.c",
        "teams.c",
        "devices.c",
        "program.c",
        "handmade.c",
        "classes.cpp",
        "resident.c",
        "unified.c"
      })
  void eachDirectiveGetsItsVerdictAndEachFixHeals(String name) {
    Program program = Program.read(Path.of("src/test/resources/check", name));
    FileResult result = program.check();
    List<String> expected =
        EXPECTED.matcher(program.text()).results().map(match -> match.group(1)).toList();
    assertThat(result.constructs()).hasSameSizeAs(expected);
    List<ConstructResult> after =
        result.changed() ? program.with(result.output()).check().constructs() : List.of();
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < expected.size(); i++) {
      ConstructResult construct = result.constructs().get(i);
      softly.assertThat(labelOf(construct)).as("%s", construct).isEqualTo(expected.get(i));
      softly.assertThat(construct.findings()).allMatch(finding -> finding.witness().isPresent());
      if (labelOf(construct).endsWith(" fixed")) {
        softly
            .assertThat(after.get(i).verdict())
            .as("%s", after.get(i))
            .isEqualTo(ConstructResult.Verdict.SAFE);
      }
    }
    softly.assertAll();
  }

  /** Each edit opens a race, or lets in what the runs don't cover. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2, 6, 5, 4}             | 2, 6, 5, 3}                 | 20
      read seq_cst            | read                        | 22
      other < round;          | other < 1;                  | 39
      num_threads(2)          | num_threads(3)              | 39
      main(void) {            | main(int n, char **v) { where[0] = n + 2; | 20
      """)
  void runsProveNothingUnlessTheyAreAllRuns(String good, String bad, int line) {
    Program program = Program.read(Path.of("src/test/resources/check/handmade.c"));
    assertThat(Program.c(program.text().replace(good, bad)).check().constructs())
        .filteredOn(each -> each.line() == line)
        .singleElement()
        .matches(each -> each.verdict() != ConstructResult.Verdict.SAFE);
  }

  private static String labelOf(ConstructResult construct) {
    return construct.findings().isEmpty()
        ? Spelling.of(construct.verdict())
        : construct.findings().stream()
            .map(finding -> finding.code() + (finding.fix().isPresent() ? " fixed" : ""))
            .collect(joining(", "));
  }
}
