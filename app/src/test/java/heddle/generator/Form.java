package heddle.generator;

import heddle.api.Target;
import java.util.Locale;
import java.util.regex.Pattern;

/** What Heddle writes only with some options. Runs count the functions that were replayed so. */
enum Form {
  TEAM(Target.OPENMP, "omp for"),
  /** Before another loop, and so resting on a proof. */
  NOWAIT(Target.OPENMP, "nowait\\b(?:(?!omp parallel).)*omp for"),
  SINGLE(Target.OPENMP, "omp single"),
  LONE_SIMD(Target.OPENMP, "0\\.5 \\* [^#]*#pragma omp simd"),
  DEVICE_THEN_THREADS(Target.OPENMP_GPU, "heddle end(?:(?!omp target).)*?omp parallel for"),
  NEW_ORDER(Target.OPENMP, "/\\* Restructured: ");

  private final Target target;
  private final Pattern text;

  Form(Target target, String text) {
    this.target = target;
    this.text = Pattern.compile(text, Pattern.DOTALL);
  }

  boolean isIn(String output, Target written) {
    return target == written && text.matcher(output).find();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
