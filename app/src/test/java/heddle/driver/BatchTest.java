package heddle.driver;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.FileResult;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchTest {
  @Test
  void anErrorCostsOneFileAndResultsKeepTheirOrder() {
    List<Path> paths = List.of(Path.of("a.c"), Path.of("b.c"), Path.of("c.c"));
    List<FileResult> results =
        Batch.run(
            paths,
            2,
            path -> {
              if (path.endsWith("b.c")) {
                throw new StackOverflowError();
              }
              return FileResult.stripped(path, new byte[0], new byte[0]);
            });
    assertThat(results).map(FileResult::path).isEqualTo(paths);
    assertThat(results).map(FileResult::internalFault).containsExactly(false, true, false);
  }
}
