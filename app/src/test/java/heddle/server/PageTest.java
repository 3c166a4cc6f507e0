package heddle.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.ColorScheme.DARK;
import static com.microsoft.playwright.options.ColorScheme.LIGHT;
import static heddle.server.Client.TWICE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Keyboard;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.FilePayload;
import heddle.testing.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The page in the Chromium on the PATH. Screenshots go to {@code target/screenshots}. */
class PageTest {
  private static final String SCAN =
      """
      void scan(int n, int *s) {
        for (int i = 1; i < n; i++)
          /* größer 😀 */ s[i] = s[i - 1] + i;
      }
      """;

  private static Hosted server;
  private static Chromium chromium;

  @BeforeAll
  static void start() {
    server = new Hosted();
    chromium = Chromium.start();
    PlaywrightAssertions.setDefaultAssertionTimeout(Visit.PATIENCE_MILLISECONDS);
  }

  @AfterAll
  static void stop() {
    chromium.close();
    server.close();
  }

  @Test
  void pasteSwitchTargetDownloadAndShare() throws IOException {
    String link;
    String output;
    try (Visit visit = Visit.atDesk(chromium.browser(), server.address(), LIGHT)) {
      visit.find("#source .verdict.guarded").click();
      assertThat(visit.find("#details"))
          .containsText(Pattern.compile("HEDDLE_APART.*y\\[0 .. n - 1]"));
      visit.find("#source .verdict.parallel").click();
      assertThat(visit.find("#details")).containsText("reduction(+ : sum)");
      visit.find("#source .verdict.serial").click();
      assertThat(visit.find("#source .remark")).isVisible();
      visit.inspect("desktop");

      visit.paste(TWICE + SCAN);
      assertThat(visit.text("output"))
          .isEqualTo(server.client().annotate("first.c", TWICE + SCAN).text());
      assertThat(visit.marked("output", "inserted"))
          .singleElement()
          .asString()
          .startsWith("#pragma omp parallel for");
      visit.find("#source .verdict.serial").click();
      assertThat(visit.marked("source", "access")).containsExactly("s[i]", "s[i - 1]");
      assertThat(visit.find("#source .remark"))
          .containsText("i = 1 writes s[1] and i = 2 reads it");

      visit.page().getByLabel("OpenACC", new Page.GetByLabelOptions().setExact(true)).check();
      visit.page().getByLabel("Statistics").first().check();
      visit.settle();
      visit.find("#source .verdict.parallel").click();
      visit.find("#details").getByText("Annotate it anyway").click();
      visit.settle();
      output = visit.text("output");
      assertThat(output).contains("#pragma acc parallel loop");
      assertThat(visit.find("#statistics .serial dd")).hasText("1");

      Download result = visit.download("Result");
      assertThat(result.suggestedFilename()).isEqualTo("first.c");
      assertThat(result.path()).content(UTF_8).isEqualTo(output);
      assertThat(visit.download("Patch").path())
          .content(UTF_8)
          .startsWith("--- a/first.c\n")
          .contains("+  #pragma acc");
      assertThat(visit.download("Report as JSON").path())
          .content(UTF_8)
          .contains("\"verdict\" : \"serial\"");

      visit.press("Share");
      assertThat(visit.find("#sharing")).isVisible();
      link = visit.page().getByLabel("Link").inputValue();
      assertThat(link).startsWith(server.address() + "#1.");
    }
    try (Visit visit = Visit.atDesk(chromium.browser(), link, DARK)) {
      assertThat(visit.text("source")).isEqualTo(TWICE + SCAN);
      assertThat(visit.text("output")).isEqualTo(output);
      assertThat(visit.find("#statistics")).isVisible();
      visit.find("#options-menu summary").click();
      assertThat(visit.page().getByLabel("Least work")).hasValue("0");
      visit.inspect("dark");

      visit.page().navigate(link.substring(0, link.length() - 20));
      assertThat(visit.find("#toast")).containsText("damaged");
      assertThat(visit.text("source")).isEqualTo(TWICE + SCAN);
    }
  }

  @Test
  void uploadedAndDroppedFilesKeepTheirBytesAndErrorsSitOnTheirLines() throws IOException {
    String saved =
        ("/* Größe */\n#include \"size.h\"\n" + TWICE.replace("i < n", "i < SIZE"))
            .replace("\n", "\r\n");
    String markup = "<img src=x onerror=alert(1)>";
    try (Visit visit = Visit.atDesk(chromium.browser(), server.address(), LIGHT)) {
      visit
          .page()
          .waitForFileChooser(() -> visit.press("Upload"))
          .setFiles(new FilePayload(markup + ".c", "text/plain", saved.getBytes(ISO_8859_1)));
      assertThat(visit.find("#source .verdict.error")).hasText("2");
      assertThat(visit.find("#source .remark")).hasText("'size.h' file not found");

      Object dropped =
          visit
              .page()
              .evaluateHandle(
                  "text => { const data = new DataTransfer(); data.items.add(new File([text], 'size.h')); return data; }",
                  "#define SIZE 1000000\n\n#error " + markup + "\n");
      visit.find("#source").dispatchEvent("drop", Map.of("dataTransfer", dropped));
      assertThat(visit.find("#tabs button")).hasText(new String[] {markup + ".c", "size.h"});
      assertThat(visit.find("#source .verdict.error")).hasText("3");
      assertThat(visit.find("#source .remark")).hasText(markup);
      assertThat(visit.find("main img")).hasCount(0);
      visit.inspect("errors");

      visit.paste("#define SIZE 1000000\n");
      visit.find("#tabs button").first().click();
      assertThat(visit.find("#status")).hasText("Annotated 1 of 1 loop");
      String result = Files.readString(visit.download("Result").path(), ISO_8859_1);
      assertThat(result).contains("#pragma omp");
      assertThat(result.replaceAll(" *#pragma.*\r\n", "")).isEqualTo(saved);

      visit.press("Remove this file");
      assertThat(visit.find("#tabs button")).hasCount(1);
      visit.press("Undo");
      assertThat(visit.find("#tabs button")).hasCount(2);
      visit.page().reload();
      assertThat(visit.find("#tabs button")).hasCount(2);
    }
  }

  @Test
  void theKeyboardAloneEditsChoosesAndLearns() throws IOException {
    try (Visit visit = Visit.atDesk(chromium.browser(), server.address(), DARK)) {
      Keyboard keys = visit.page().keyboard();
      tabTo(visit, "#source .ace_scroller");
      keys.press("Enter");
      keys.press("Control+End");
      keys.insertText(SCAN);
      assertThat(visit.find("#status")).hasText("Annotated 2 of 4 loops");
      keys.press("Shift+F8");
      assertThat(visit.find("#loops [aria-current=true]")).containsText("scan");
      keys.press("Control+F");
      assertThat(visit.find("#source .ace_search")).isVisible();
      keys.press("Escape");
      // Ace closes the search on a timer, and until then would take the next Escape for that too.
      assertThat(visit.find("#source .ace_search")).isHidden();
      keys.press("Escape");
      assertThat(visit.find("#source .ace_scroller")).isFocused();
      tabTo(visit, "#loops li:nth-child(2) button");
      keys.press("Enter");
      assertThat(visit.find("#loops [aria-current=true]")).isFocused();
      assertThat(visit.find("#details")).containsText("reduction(+ : sum)");

      visit.find("#open-tutorial").press("Enter");
      for (String shown :
          List.of("reduction", "HEDDLE_APART", "total[i - 1]", "plate[", "1 fault", "bodies[")) {
        assertThat(visit.find("#details")).containsText(shown);
        if (shown.startsWith("plate")) {
          visit.inspect("tutorial");
        }
        keys.press("Enter");
      }
      assertThat(visit.find("#tutorial")).isHidden();
      visit.page().goBack();
      assertThat(visit.find("#loops")).containsText("scan");
    }
  }

  @Test
  void quickStepsLeaveTheUsersFilesOneStepBack() throws IOException {
    try (Visit visit = Visit.atDesk(chromium.browser(), server.address(), LIGHT)) {
      visit.paste(SCAN);
      visit
          .page()
          .evaluate(
              """
              () => ["open-tutorial", "step-next", "step-next"]
                  .forEach(id => document.getElementById(id).click())
              """);
      assertThat(visit.find("#details")).containsText("total[i - 1]");
      assertThat(visit.find("#loops")).containsText("running_total");
      visit.page().goBack();
      assertThat(visit.find("#loops")).containsText("scan");
      assertThat(visit.text("source")).isEqualTo(SCAN);
    }
  }

  @Test
  void directivesAreCheckedAndTranslated() throws IOException {
    try (Visit visit = Visit.atDesk(chromium.browser(), server.address(), LIGHT)) {
      visit.press("Examples");
      visit.find("#cards").getByText("Races").first().click();
      assertThat(visit.find("#status")).hasText("1 safe, 2 faulty, 0 undecided");
      assertThat(visit.find("#targets")).isHidden();
      assertThat(visit.text("output")).contains("reduction(+ : sum)");
      visit.find("#source .verdict.faulty").last().click();
      assertThat(visit.marked("source", "access")).containsExactlyInAnyOrder("a[i]", "a[i + 1]");
      assertThat(visit.find("#details")).containsText("Witness");
      visit.inspect("check");

      visit.find("#commands [value=translate]").check();
      visit.find("#targets [value=pgi]").check();
      visit.paste(TWICE.replace("  for", "#pragma omp parallel for\n  for"));
      assertThat(visit.text("output")).contains("#pragma acc region").doesNotContain("omp");
      visit.paste("void f(void) {\n#pragma omp parallel private(\n{}\n}\n");
      assertThat(visit.find("#source .verdict.error")).hasText("2");

      visit.find("#commands [value=annotate]").check();
      assertThat(visit.find("#targets [value=openmp]")).isChecked();
    }
  }

  @Test
  void aPhoneShowsOnePaneAtATime() throws IOException {
    try (Visit visit = Visit.byPhone(chromium.browser(), server.address())) {
      visit.press("Examples");
      visit.inspect("phone-examples");
      visit.find("#cards").getByText("Refusals").first().tap();
      visit.find("#source .verdict.unknown").first().tap();
      assertThat(visit.find("#details")).containsText("calls printf");
      visit.find("#loops .serial").tap();
      assertThat(visit.find("#source .remark")).containsText("i = 1 writes a[1]");
      assertThat(visit.find("#output")).isHidden();
      visit.inspect("phone");

      visit.press("Examples");
      visit.find("#cards").getByText("Reductions").tap();
      visit.find("#views [value=output]").check();
      visit.press("Dark mode");
      assertThat(visit.find("#output")).containsText("#pragma omp");
      assertThat(visit.find("body")).hasCSS("background-color", "rgb(17, 21, 28)");
      visit.inspect("phone-output");
    }
  }

  private static void tabTo(Visit visit, String selector) {
    for (int presses = 0; presses < 40 && visit.find(selector + ":focus").count() == 0; presses++) {
      visit.page().keyboard().press("Tab");
    }
    assertThat(visit.find(selector)).isFocused();
  }
}
