package heddle.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ReducedMotion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One person's visit to the page. It fails, when it is closed, if the console had an error. */
final class Visit implements AutoCloseable {
  /** Only there to end a test that hangs. */
  static final int PATIENCE_MILLISECONDS = 90_000;

  private static final Path SCREENSHOTS = Path.of("target", "screenshots");

  private final BrowserContext context;
  private final Page page;
  private final List<String> errors = new ArrayList<>();

  private Visit(Browser browser, Browser.NewContextOptions options, String url) {
    context =
        browser.newContext(
            options
                .setReducedMotion(ReducedMotion.REDUCE)
                .setPermissions(List.of("clipboard-read", "clipboard-write")));
    context.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page = context.newPage();
    page.onPageError(errors::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")) {
            errors.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (!URI.create(url).getAuthority().equals(URI.create(request.url()).getAuthority())) {
            errors.add("asked for " + request.url());
          }
        });
    page.navigate(url);
    settle();
  }

  static Visit atDesk(Browser browser, Object url, ColorScheme scheme) {
    return new Visit(
        browser,
        new Browser.NewContextOptions().setViewportSize(1360, 820).setColorScheme(scheme),
        url.toString());
  }

  static Visit byPhone(Browser browser, Object url) {
    return new Visit(
        browser,
        new Browser.NewContextOptions()
            .setViewportSize(375, 800)
            .setIsMobile(true)
            .setHasTouch(true),
        url.toString());
  }

  Page page() {
    return page;
  }

  Locator find(String selector) {
    return page.locator(selector);
  }

  void press(String button) {
    page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button).setExact(true))
        .click();
  }

  /** Waits until the page shows the answer to its last change. */
  void settle() {
    find("body[aria-busy=false]").waitFor();
  }

  /** Replaces the open file, through the clipboard. */
  void paste(String text) {
    page.evaluate("text => navigator.clipboard.writeText(text)", text);
    find("#source .ace_scroller").click();
    page.keyboard().press("Control+A");
    page.keyboard().press("Control+V");
    settle();
  }

  /** All the text of an editor, which shows only a part. */
  String text(String editor) {
    return (String) page.evaluate("id => ace.edit(id).getValue()", editor);
  }

  /** The text under each mark of a class in an editor. */
  List<String> marked(String editor, String mark) {
    Object texts =
        page.evaluate(
            """
            ([id, mark]) => {
              const { session } = ace.edit(id);
              return Object.values(session.getMarkers())
                .filter((marker) => marker.clazz.split(" ").includes(mark))
                .map((marker) => session.getTextRange(marker.range).trim());
            }""",
            List.of(editor, mark));
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  Download download(String item) {
    find("#download-menu summary").click();
    return page.waitForDownload(() -> find("#downloads").getByText(item).first().click());
  }

  /** Saves a screenshot, and has axe-core check what is on it. */
  void inspect(String name) throws IOException {
    page.screenshot(
        new Page.ScreenshotOptions().setFullPage(true).setPath(SCREENSHOTS.resolve(name + ".png")));
    page.evaluate(
        "() => { if (!window.axe) {\n"
            + Resources.toString(Resources.getResource("axe.min.js"), UTF_8)
            + "\n} }");
    Object findings =
        page.evaluate(
            """
            async () => (await axe.run({ preload: false, resultTypes: ["violations"] })).violations
              .filter((each) => ["serious", "critical"].includes(each.impact))
              .flatMap((each) => each.nodes.map((node) => `${node.target}: ${node.failureSummary}`))""");
    assertThat((List<?>) findings).as("findings of axe-core in " + name).isEmpty();
    assertThat(page.evaluate("document.documentElement.scrollWidth"))
        .as("the width of " + name)
        .isEqualTo(page.viewportSize().width);
  }

  @Override
  public void close() {
    context.close();
    assertThat(errors).as("errors in the console").isEmpty();
  }
}
