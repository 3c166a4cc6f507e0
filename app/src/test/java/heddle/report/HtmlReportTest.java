package heddle.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
  @Test
  void theUsersTextStaysText() throws IOException {
    String page =
        Samples.render(Format.HTML, Samples.full("</noscript><img>\" lang=\"x `<u>`\033"));
    assertThat(page)
        .contains("&lt;/noscript&gt;&lt;img&gt;", "&lt;U+001B&gt;")
        .doesNotContain("<img", "<u>", "\033");
    assertThat(all(page, "(<[^>]*>)")).noneMatch(tag -> tag.contains("lang=\"x"));
    assertThat(all(page, "(</noscript>)")).hasSize(2);
  }

  @Test
  void everyLinkStaysInThePageAndItsPolicyAdmitsItsScript() throws IOException {
    String page = Samples.render(Format.HTML, Samples.full("a"));
    List<String> ids = all(page, " id=\"([^\"]*)\"").stream().map(id -> "#" + id).toList();
    assertThat(ids).doesNotHaveDuplicates();
    assertThat(all(page, " (?:href|src)=\"([^\"]*)\"")).contains("#f0-line3").isSubsetOf(ids);
    assertThat(page).contains("<a href=\"#f0-loop2\">s[i]</a>");
    String script = all(page, "(?s)<script>(.*)</script>").get(0);
    assertThat(page)
        .contains(
            BaseEncoding.base64().encode(Hashing.sha256().hashString(script, UTF_8).asBytes()));
  }

  @Test
  void theOverviewLeadsWithWhatWasMeasured() throws IOException {
    assertThat(Samples.render(Format.HTML, Samples.full("a")))
        .containsSubsequence(
            "2.00x",
            "Hottest refusal",
            "a.c:3",
            "30.0%",
            "mend the dependence",
            "Loops by time",
            "a.c:2",
            "a.c:1",
            "a.c:3",
            "Refusals by cause",
            "dependence",
            "uncounted",
            "Assumed",
            "a is pure",
            "taken 7 times",
            "Bytes moved",
            "n * sizeof(a[0])");
  }

  @Test
  void withoutTimesTheCommonestCauseComesFirst() throws IOException {
    RunReport report =
        Samples.of(
            Samples.file(
                "a.c",
                Samples.SOURCE,
                Samples.SOURCE,
                Samples.refused(1, "errno", ""),
                Samples.refused(2, "uncounted", ""),
                Samples.refused(3, "uncounted", "")));
    assertThat(all(Samples.render(Format.HTML, report), "<summary>\\s*<code>(.*?)</code>"))
        .containsExactly("uncounted", "errno");
  }

  @Test
  void linesStandBesideTheirPartnersAndDistantOnesAreFolded() throws IOException {
    String rest = "x;\n".repeat(100);
    RunReport report =
        Samples.of(
            Samples.file(
                "a.c",
                Samples.DIRECTIVE + "a;\nb;\n" + rest,
                "a;\n" + Samples.DIRECTIVE.repeat(2) + "b;\n" + rest,
                Samples.annotated(3)));
    String page = Samples.render(Format.HTML, report);
    assertThat(
            all(page, "<p( data-n=[^>]*|)>(?:#pragma[^<]*|[ab];|)</p>").stream()
                .map(cell -> cell.replaceAll("data-n=|class=|\"", "").strip()))
        .containsExactly("1 del", "", "2", "1", "", "2 ins", "", "3 ins", "3", "4");
    assertThat(page)
        .containsSubsequence(">a;<", "id=\"f0-loop0\"", "class=\"ins\"", "76 unchanged lines");
  }

  private static List<String> all(String page, String pattern) {
    return Pattern.compile(pattern).matcher(page).results().map(match -> match.group(1)).toList();
  }
}
