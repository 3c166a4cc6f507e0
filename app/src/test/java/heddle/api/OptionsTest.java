package heddle.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @ParameterizedTest
  @CsvSource({
    "kernel_*, kernel_gemm, true",
    "kernel, kernel_gemm, false",
    "f?, f1, true",
    "f?, f, false",
    "operator[], operator[], true",
    "a.c, abc, false"
  })
  void onlyStarAndQuestionMarkAreSpecialInAGlob(String glob, String name, boolean selected) {
    assertThat(Options.builder().functions(List.of(glob)).build().selects(name))
        .isEqualTo(selected);
  }

  @Test
  void toBuilderKeepsEveryOption() {
    Options options =
        Options.builder()
            .target(Target.OPENACC)
            .accKernels(true)
            .exactFloat(true)
            .minWork(7)
            .functions(List.of("f"))
            .compilerFlags(List.of("-DN"))
            .build();
    assertThat(options.toBuilder().build()).usingRecursiveComparison().isEqualTo(options);
  }

  @Test
  void kernelsAreOnlyForOpenAcc() {
    assertThatIllegalArgumentException().isThrownBy(Options.builder().accKernels(true)::build);
  }
}
