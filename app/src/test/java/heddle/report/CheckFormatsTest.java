package heddle.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class CheckFormatsTest {
  @Test
  void thePageLinksEachFaultToItsPlacesAndKeepsTheUsersTextAsText() throws IOException {
    assertThat(Samples.render(Format.HTML, Samples.checked("<u>")))
        .containsSubsequence(
            "<h2>Faults</h2>",
            "href=\"#f0-directive2\"",
            "<h2>Undecided</h2>",
            "href=\"#f0-directive1\"")
        .containsSubsequence(
            "id=\"f0-directive2\"",
            "href=\"#f0-line5\"",
            "i = 1 &lt;u&gt;",
            "add &lt;u&gt;",
            "id=\"f0-line5\"")
        .doesNotContain("<u>", "Loops annotated");
  }

  @Test
  void theSpreadsheetHasTheFaultsFirst() throws IOException {
    assertThat(
            Samples.render(Format.CSV, Samples.checked("=a"))
                .lines()
                .skip(1)
                .map(row -> row.replaceAll(",+", ",")))
        .containsExactly(
            "a.c,3,1,faulty,race,'=a,add =a,i = 1 =a,'=a,",
            "a.c,4,1,faulty,race,'=a,add =a,i = 1 =a,'=a,",
            "a.c,2,1,undecided,'=a,'=a,",
            "a.c,1,1,safe,'=a,");
  }

  @Test
  void theSummaryCountsTheVerdictsAndListsTheFaults() {
    assertThat(Summary.of(Samples.checked("x")))
        .startsWith("checked 4 directives in 1 file: 1 safe, 2 faulty, 1 undecided")
        .contains("  a.c:3:1: in `x`, x");
  }
}
