package heddle.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import heddle.api.VerifyOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  private static final VerifyOptions DEFAULTS = VerifyOptions.builder().build();

  @TempDir Path directory;

  @Test
  void floatingPointNumbersMayDifferWithinTheTolerance() throws IOException {
    Comparison comparison = new Comparison(DEFAULTS);
    assertThat(compare(comparison, "sum=1.0000001e3 n=7\n\nz=  0\n", "sum=1000 n=7\n\nz= -0\n"))
        .isEmpty();
    assertThat(comparison.match().lines()).isEqualTo(2);
    assertThat(comparison.match().inexact()).isEqualTo(1);
    assertThat(comparison.match().largestError()).isCloseTo(1e-7, within(1e-10));
  }

  @Test
  void allElseMustBeTheSame() throws IOException {
    for (List<String> pair :
        List.of(
            List.of("1.00001", "1.00002"),
            List.of("1000000000", "1000000001"),
            List.of("90071992547409921", "90071992547409922"),
            List.of("1.5", "-1.5"),
            List.of("1.5", "nan"),
            List.of("1e999", "1e998"),
            List.of("1e-20", "2e-20"),
            List.of("x1.00000001", "x1.00000002"),
            List.of("1.5 a", "1.5 b"),
            List.of("1.5 2.5", "1.5"),
            List.of("a\rb", "a\nb"),
            List.of("a\n", "a\nb\n"))) {
      assertThat(compare(new Comparison(DEFAULTS), pair.get(0), pair.get(1)))
          .as("%s", pair)
          .isPresent();
      assertThat(compare(new Comparison(DEFAULTS), pair.get(1), pair.get(0)))
          .as("%s", pair)
          .isPresent();
    }
  }

  @Test
  void theAbsoluteToleranceCoversResidualsNearZero() throws IOException {
    VerifyOptions how = VerifyOptions.builder().absoluteTolerance(1e-12).build();
    assertThat(compare(new Comparison(how), "r  1e-16", "r -3e-16")).isEmpty();
  }

  @Test
  void ignoredLinesAreSkippedButNumbered() throws IOException {
    VerifyOptions how = VerifyOptions.builder().ignored(List.of(Pattern.compile("^durée"))).build();
    assertThat(compare(new Comparison(how), "durée 1\na\nb\n", "a\ndurée 2\ndurée 3\nc\n"))
        .contains(new Comparison.Difference("out", 3, "b", "c"));
  }

  @Test
  void aLongLineIsShownWhereItDiffers() throws IOException {
    String same = "0.25 ".repeat(50_000);
    Comparison.Difference difference =
        compare(new Comparison(DEFAULTS), same + "7.5 " + same, same + "8.5 " + same).orElseThrow();
    assertThat(difference.first()).contains("7.5").hasSizeLessThan(200);
    assertThat(difference.second()).contains("8.5");
  }

  private Optional<Comparison.Difference> compare(
      Comparison comparison, String first, String second) throws IOException {
    return comparison.between(
        Map.of("out", Files.writeString(directory.resolve("first"), first)),
        Map.of("out", Files.writeString(directory.resolve("second"), second)));
  }
}
