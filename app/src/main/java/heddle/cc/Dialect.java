package heddle.cc;

import heddle.api.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Pattern;

/** The directives of a target, and what switching them on does to the rest of a program. */
enum Dialect {
  OPENMP("-fopenmp", "_OPENMP", "omp"),
  OPENACC("-fopenacc", "_OPENACC", "acc");

  /** Parallel loops divide their work by these, so a serial stand-in would have them repeat it. */
  static final Set<String> THREAD_QUERIES =
      Set.of("omp_get_thread_num", "omp_get_num_threads", "omp_get_max_threads");

  private final String flag;
  private final String macro;
  private final String word;

  Dialect(String flag, String macro, String word) {
    this.flag = flag;
    this.macro = macro;
    this.word = word;
  }

  static Dialect of(Target target) {
    return target == Target.OPENACC ? OPENACC : OPENMP;
  }

  String flag() {
    return flag;
  }

  String macro() {
    return macro;
  }

  /** Whether the build itself switches the directives on. */
  boolean isOn(Probe probe) {
    return probe.expanded().predefined().containsKey(macro)
        && Pattern.compile(flag + "(?!-)").matcher(probe.plan()).find();
  }

  /** The flags that switch Heddle's directives on, and nothing that the build has left off. */
  List<String> flagsFor(Probe probe) throws Refusal {
    if (isOn(probe)) {
      return List.of();
    }
    if (probe.call().has("-fno-" + flag.substring(2), "-ffreestanding")) {
      throw new Refusal("its flags rule out " + flag + ", or the library that it needs");
    }
    if (hasDormantDirectives(probe)) {
      throw new Refusal(
          "it or a header has directives of its own, which "
              + flag
              + " would switch on;"
              + " if they should run, add that flag to the build");
    }
    if (this == OPENMP && hasStandIns(probe)) {
      throw new Refusal(
          "it has its own omp_get_thread_num or the like, or calls the real one;"
              + " add -fopenmp to the build");
    }
    List<String> flags = new ArrayList<>(List.of(flag));
    SortedMap<String, String> predefined = probe.expanded().predefined();
    for (String implied : List.of(macro, "_REENTRANT")) {
      flags.add("-U" + implied);
      if (predefined.containsKey(implied)) {
        flags.add("-D" + implied + "=" + predefined.get(implied).strip());
      }
    }
    return flags;
  }

  private boolean hasDormantDirectives(Probe probe) {
    boolean simd = probe.plan().contains("-fopenmp-simd");
    String text = probe.expanded().text();
    return probe.expanded().linesAfter("#pragma " + word + " ").stream()
            .anyMatch(rest -> !(simd && Call.startsWithAny(rest, "simd", "declare simd")))
        || Pattern.compile("\\[\\[\\s*(using\\s+)?(__)?" + word + "(__)?\\s*:")
            .matcher(text)
            .find();
  }

  /** Whether the user's files name one of the {@link #THREAD_QUERIES}, in code or as a macro. */
  static boolean hasStandIns(Probe probe) {
    Preprocessed expanded = probe.expanded();
    return expanded.text().contains("omp_get_")
        && (expanded.mentions(Preprocessed.Stretch::isUsers, THREAD_QUERIES)
            || THREAD_QUERIES.stream()
                .anyMatch(name -> !expanded.linesAfter("#define " + name).isEmpty()));
  }
}
