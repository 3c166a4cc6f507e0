package heddle.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Verification;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SharesTest {
  private static final Path PLACE = Path.of("main.c");

  @Test
  void aTimeStepLoopKeepsOnlyWhatStaysSerial() throws Halt {
    FileResult file =
        Heddle.annotate(
            PLACE,
            """
            void run(int steps, int n, int *restrict a, int *restrict b) {
              for (int t = 0; t < steps; t++) {
                for (int i = 0; i < n; i++)
                  a[i] += b[i];
                for (int i = 1; i < n; i++)
                  b[i] += b[i - 1];
              }
            }
            """
                .getBytes(UTF_8),
            Options.builder().minWork(0).build());
    List<Source> sources = List.of(Source.of(file, PLACE));
    Multiset<Set<Sampler.Line>> samples = HashMultiset.create();
    samples.add(Set.of(new Sampler.Line(PLACE, 3), new Sampler.Line(PLACE, 4)), 6);
    samples.add(Set.of(new Sampler.Line(PLACE, 6)), 3);
    samples.add(Set.of(new Sampler.Line(Path.of("other.c"), 4)), 1);

    Verification.Profile profile = Shares.of(samples, sources, (source, loop) -> true);
    assertThat(profile.parallelShare()).isEqualTo(0.6);
    assertThat(profile.loops())
        .extracting(each -> each.loop().line() + ": " + each.share() + " " + each.serialShare())
        .containsExactly("2: 0.9 0.3", "3: 0.6 0.0", "5: 0.3 0.3");
    assertThat(profile.hottestRefusal().orElseThrow().loop().line()).isEqualTo(5);
    assertThat(Shares.of(samples, sources, (source, loop) -> false).parallelShare()).isZero();
  }
}
