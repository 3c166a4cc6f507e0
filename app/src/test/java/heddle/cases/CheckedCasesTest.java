package heddle.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import heddle.api.ConstructResult;
import heddle.clang.FrontEnd;
import heddle.clang.Translation;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Checks what {@code annotate} writes for the cases, as it is and with one thing spoilt.
 *
 * <p>{@code -Dheddle.check.cases=N} is how many cases each mode gets, {@code
 * -Dheddle.check.mutants=N} how many mutants each of those, and {@code -Dheddle.check.seed=N}
 * chooses both. Harmful mutants that pass are left under {@code target/missed-mutants}.
 */
class CheckedCasesTest {
  private static final int CASES = Integer.getInteger("heddle.check.cases", 2);
  private static final int MUTANTS = Integer.getInteger("heddle.check.mutants", 3);
  private static final long SEED = Long.getLong("heddle.check.seed", 1);
  private static final List<Case> ALL = Case.all();

  @Test
  void findsNoFaultInWhatAnnotateWrote() {
    Multiset<String> verdicts = TreeMultiset.create();
    List<String> faults = new ArrayList<>();
    for (Mode mode : List.of(Mode.OPENMP, Mode.OPENMP_GPU, Mode.OPENACC)) {
      for (Case c : casesFor(mode)) {
        for (ConstructResult construct : c.annotated(mode).output().check().constructs()) {
          verdicts.add(mode + " " + construct.verdict());
          construct.findings().forEach(finding -> faults.add(c + " " + mode + ": " + finding));
        }
      }
    }
    System.out.println(verdicts);
    assertThat(verdicts).isNotEmpty();
    assertThat(faults).isEmpty();
  }

  /** GCC's OpenACC shares memory and has one thread without a GPU, so nothing there shows harm. */
  @Test
  void findsTheHarmOfAMissingClauseAShortSectionOrAWeakGuard() throws IOException {
    Multiset<String> counts = TreeMultiset.create();
    int harmful = 0;
    List<String> missed = new ArrayList<>();
    for (Mode mode : List.of(Mode.OPENMP, Mode.OPENMP_GPU)) {
      Build build = mode == Mode.OPENMP ? Build.CLANG_RACES : Build.CLANG_DEVICE;
      for (Case c : casesFor(mode)) {
        for (Mutant mutant :
            sample(Mutant.allOf(c.annotated(mode).output()), MUTANTS, c.toString())) {
          counts.add(mutant.kind() + " tried");
          Program program = mutant.program();
          if (!goesWrong(program, build, c.reference())) {
            continue;
          }
          harmful++;
          counts.add(mutant.kind() + " harmful");
          if (program.check().constructs().stream().allMatch(each -> each.findings().isEmpty())) {
            counts.add(mutant.kind() + " missed");
            missed.add(keep(program, missed.size()) + " " + mode + " " + mutant);
          }
        }
      }
    }
    System.out.println(counts + "\n" + String.join("\n", missed));
    assertThat(harmful).isPositive();
    assertThat(100.0 * (harmful - missed.size()) / harmful)
        .as("the percentage found of %d", harmful)
        .isGreaterThanOrEqualTo(95);
  }

  private static List<Case> casesFor(Mode mode) {
    return sample(ALL, CASES, mode.name());
  }

  private static <T> List<T> sample(List<T> all, int size, String salt) {
    List<T> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, new Random(31 * SEED + salt.hashCode()));
    return shuffled.stream().limit(size).toList();
  }

  /** Whether a program that compiles crashes, races or prints other results. */
  private static boolean goesWrong(Program program, Build build, String reference) {
    try {
      Results.assertSame(reference, build.run(program).out());
      return false;
    } catch (AssertionError wrong) {
      return FrontEnd.check(Translation.of(program.path(), program.bytes()), List.of("-fopenmp"))
          .isEmpty();
    }
  }

  private static Path keep(Program program, int number) throws IOException {
    Path directory = Files.createDirectories(Path.of("target", "missed-mutants"));
    return Files.write(
        directory.resolve(number + "-" + program.path().getFileName()), program.bytes());
  }
}
