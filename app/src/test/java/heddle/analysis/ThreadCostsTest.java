package heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.api.LoopResult.Action;
import heddle.api.Options;
import org.junit.jupiter.api.Test;

/** Which parallel loops are worth a team of threads. */
class ThreadCostsTest {
  @Test
  void aLoopThatACompilerWouldDeleteGetsNoDirective() {
    String source =
        """
        void show(const char *);
        void flush(void) {
          char a[1 << 20], b[1 << 20], c[1 << 20], d[1 << 20];
          for (int i = 0; i < 1 << 20; i++) a[i] = 4;
          for (int i = 0; i < 1 << 20; i++) b[i] = a[i];
          for (int i = 0; i < 1 << 20; i++) c[i] = 4;
          for (int i = 0; i < 1 << 20; i++) d[i] = c[i];
          show(d);
        }
        """;
    assertThat(LoopAssert.loopsIn(source, Options.builder().build()))
        .extracting(LoopResult::action)
        .containsExactly(Action.LEFT, Action.LEFT, Action.ANNOTATED, Action.ANNOTATED);
  }
}
