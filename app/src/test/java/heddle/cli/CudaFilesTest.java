package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CudaFilesTest extends Workspace {
  private static final String ONLY_C = SOURCE + "void *new;\n";

  private static Execution cuda(Path input, Object where, Object... more) {
    Object[] words = {input, "--target", "cuda", "--min-work", 0, where};
    return heddle(ObjectArrays.concat(words, more, Object.class));
  }

  @Test
  void writesOneFileIfItIsCppTooAndElseTwo() throws IOException {
    file("in/a.c", SOURCE);
    file("in/b.c", ONLY_C);
    Path out = directory.resolve("out");
    Path report = directory.resolve("report.json");

    Execution run = cuda(directory.resolve("in"), "-o", out, "--report", report).succeeded();

    assertThat(out.toFile().list()).containsExactlyInAnyOrder("a.cu", "b.c", "b_kernels.cu");
    assertThat(run.err())
        .contains("b.c: note: its kernels go to a file of their own")
        .doesNotContain("a.c:");
    assertThat(heddle("strip", out.resolve("a.cu")).succeeded().out()).isEqualTo(SOURCE);
    assertThat(Files.readString(report)).contains("a.cu", "b_kernels.cu");
  }

  @Test
  void inPlaceKeepsCAndReplacesOnlyItsOwnKernels() throws IOException {
    Path source = file("a.c", SOURCE);
    Path kernels = directory.resolve("a_kernels.cu");

    cuda(source, "--in-place").succeeded();
    cuda(source, "--check").succeeded();
    String edited = Files.readString(kernels).replace("2 * in[i]", "3 * in[i]");
    Files.writeString(kernels, edited);

    assertThat(cuda(source, "--check").status()).isEqualTo(1);
    assertRefused(cuda(source, "--in-place"), "a_kernels.cu is in the way");
    assertThat(kernels).hasContent(edited);
  }

  @Test
  void keepsTheKernelsThatATranslationNeeds() throws IOException {
    Path source =
        file(
            "a.c",
            """
            void fill(int n, double *a) {
              #pragma omp parallel for
              for (int i = 0; i < n; i++) a[i] = i;
            }
            """);
    heddle("translate", source, "--target", "cuda", "--in-place").succeeded();
    String kernels = Files.readString(directory.resolve("a_kernels.cu"));

    cuda(source, "--in-place").succeeded();

    assertThat(directory.resolve("a_kernels.cu")).hasContent(kernels);
  }

  @Test
  void losesNoFileToANameThatItDerives() throws IOException {
    Path source = file("a.c", ONLY_C);
    file("twins/b.c", SOURCE);
    file("twins/b.cpp", SOURCE);

    assertThat(cuda(source, "-o", directory.resolve("a.cu")).err()).contains("a.c is in the way");
    assertThat(source).hasContent(ONLY_C);
    assertThat(cuda(source, "-o", "-").err()).contains("need a second file");
    assertThat(cuda(directory.resolve("twins"), "-o", directory.resolve("out")).err())
        .contains("b.cu is another input's output too");
  }

  @Test
  void namesTheTuningsThatItHas() throws IOException {
    Path source = file("a.c", SOURCE);

    assertRefused(
        cuda(source, "--cuda-without", "swap,tile"), "unknown tuning 'tile'; choose from swap");
    assertRefused(heddle(source, "--cuda-without", "swap"), "needs --target cuda");
  }
}
