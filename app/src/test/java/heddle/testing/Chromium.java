package heddle.testing;

import com.google.common.base.Splitter;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The Chromium on the PATH, without a window. */
public record Chromium(Playwright playwright, Browser browser) implements AutoCloseable {
  public static Chromium start() {
    Path program =
        Splitter.on(':')
            .splitToStream(System.getenv("PATH"))
            .map(directory -> Path.of(directory, "chromium"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElseThrow(() -> new AssertionError("no chromium on the PATH; see scripts/test"));
    Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    return new Chromium(
        playwright,
        playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(program)));
  }

  @Override
  public void close() {
    playwright.close();
  }
}
