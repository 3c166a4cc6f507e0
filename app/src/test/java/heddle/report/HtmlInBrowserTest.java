package heddle.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.testing.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the HTML report's script and style do. */
class HtmlInBrowserTest {
  private static final String ROWS = "#files tbody tr:not([hidden])";

  private static Chromium chromium;

  @TempDir Path directory;
  private final List<String> errors = new ArrayList<>();

  @BeforeAll
  static void start() {
    chromium = Chromium.start();
  }

  @AfterAll
  static void stop() {
    chromium.close();
  }

  @AfterEach
  void nothingFailedOrWasLoaded() {
    assertThat(errors).isEmpty();
  }

  @Test
  void aThousandFilesSortFilterAndOpen() throws IOException {
    FileResult[] files = new FileResult[1000];
    Arrays.setAll(
        files, i -> Samples.file("f" + i + ".c", "a;\nb;\n", "a;\nb;\n", Samples.annotated(1)));
    files[700] =
        Samples.file(
            "f700.c",
            "a;\nb;\n",
            "a;\nb;\n",
            Samples.annotated(1),
            Samples.refused(1, "dependence", "it carries", new LoopResult.Place(2, 1, 1)));
    Page page = open(Samples.of(files));
    Locator first = page.locator(ROWS + " a").first();

    page.locator("th button:text-is('Loops')").click();
    assertThat(first.textContent()).isEqualTo("f700.c");
    page.locator("th button:text-is('File')").dblclick();
    assertThat(first.textContent()).isEqualTo("f999.c");
    page.fill("#filter", "cause:dependence");
    assertThat(page.locator(ROWS + " a").allTextContents()).containsExactly("f700.c");

    first.click();
    page.click("#viewer a[href='#f700-line2']");
    assertThat(page.textContent("#viewer .here")).contains("b;");
    page.goBack();
    page.goBack();
    page.waitForSelector("#overview");
    assertThat(page.textContent("#shown")).isEqualTo("1 of 1000");
  }

  @Test
  void theUsersTextStaysTextAndIsLegibleInLightAndDark() throws IOException {
    String text = "</script><img src=x onerror=alert(1)>";
    Page page = open(Samples.full(text));
    page.evaluate("() => {" + Resources.toString(Resources.getResource("axe.min.js"), UTF_8) + "}");
    assertLegible(page);
    page.locator(ROWS + " a").first().click();
    assertThat(page.waitForSelector("#viewer").textContent()).contains(text);
    assertThat(page.locator("img").count()).isZero();
    assertLegible(page);
  }

  private static void assertLegible(Page page) {
    for (ColorScheme scheme : List.of(ColorScheme.LIGHT, ColorScheme.DARK)) {
      page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
      Object findings =
          page.evaluate(
              """
              async () => (await axe.run({ preload: false, runOnly: ["color-contrast"] })).violations
                .flatMap((each) => each.nodes.map((node) => `${node.target}: ${node.failureSummary}`))""");
      assertThat((List<?>) findings).as("in %s", scheme).isEmpty();
    }
  }

  private Page open(RunReport report) throws IOException {
    Path file = Files.write(directory.resolve("report.html"), Format.HTML.render(report));
    Page page = chromium.browser().newPage();
    page.onPageError(errors::add);
    page.onRequest(
        request -> {
          if (!request.isNavigationRequest()) {
            errors.add("asked for " + request.url());
          }
        });
    page.navigate(file.toUri().toString());
    return page;
  }
}
