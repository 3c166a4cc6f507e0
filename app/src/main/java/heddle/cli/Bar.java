package heddle.cli;

import heddle.api.Progress;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar on one line of a terminal, which is blank again once the bar is closed. */
final class Bar implements Progress, AutoCloseable {
  private static final int WIDTH = 72;
  private static final int REDRAW_MILLIS = 200;

  private final Consumer<String> screen;
  private final int files;
  private final ProgressBar bar;
  private boolean closed;

  Bar(int files, Consumer<String> screen) {
    this.screen = screen;
    this.files = files;
    this.bar =
        new ProgressBarBuilder()
            .setTaskName("heddle")
            .setInitialMax(files)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REDRAW_MILLIS)
            .continuousUpdate()
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
            .build();
  }

  private synchronized void draw(String line) {
    if (!closed) {
      screen.accept("\r" + line);
    }
  }

  @Override
  public void advanced(int done, int total) {
    bar.stepTo((long) files * done / total);
  }

  @Override
  public void close() {
    bar.close();
    synchronized (this) {
      closed = true;
      screen.accept("\r" + " ".repeat(WIDTH) + "\r");
    }
  }
}
