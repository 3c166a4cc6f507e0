package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.api.ConstructResult;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.LoopResult.Action;
import heddle.api.LoopResult.Verdict;
import heddle.api.Statistics;
import heddle.api.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reports that are built without compiling anything. */
final class Samples {
  /** Loops on lines 1 to 4, with one char for each byte. Line 3 has an accent in UTF-8. */
  static final String SOURCE = "for (a);\nfor (b);\nfor (c) /*\303\251*/ s[i] = 0;\nfor (d);\n";

  static final String DIRECTIVE = "#pragma omp parallel for /* heddle */\n";

  private Samples() {}

  /** A report with every optional field, and with {@code text} wherever the user's may be. */
  static RunReport full(String text) {
    String path = text + ".c";
    LoopResult guarded =
        new LoopResult(
            1,
            1,
            text,
            Verdict.GUARDED,
            Action.ANNOTATED,
            Optional.empty(),
            List.of(),
            List.of(text),
            List.of(text),
            List.of(text),
            List.of(new LoopResult.Bounds(text, Optional.of(text), true, true)),
            2,
            2,
            false,
            List.of(text + " is pure"),
            List.of(new LoopResult.Transfer(text, LoopResult.Direction.BOTH, "n * sizeof(a[0])")),
            List.of());
    String source = SOURCE + "// " + new String(text.getBytes(UTF_8), ISO_8859_1);
    FileResult file =
        file(
            path,
            source,
            DIRECTIVE + source,
            guarded,
            refused(2, "uncounted", text),
            refused(3, "dependence", text, new LoopResult.Place(3, 16, 4)),
            refused(4, "uncounted", text));
    FileResult failed = FileResult.failed(Path.of("bad.c"), new byte[0], Failure.badInput(text));
    Measurements run =
        new Measurements(
            Optional.of(Measurements.Outcome.PASSED),
            Optional.of(new Measurements.Timing(4, 2, 2, 1.9, 2.1, 5)),
            Optional.of(true),
            Optional.of(0.6),
            List.of(text),
            List.of(
                measured(path, 1, 0.6, 0, Optional.of(new Measurements.Guard(7, 1))),
                measured(path, 2, 0.7, 0.1, Optional.empty()),
                measured(path, 3, 0.3, 0.3, Optional.empty())));
    return RunReport.of(Target.OPENACC, List.of(file, failed), Optional.of(run));
  }

  /** A check with each verdict, and with {@code text} wherever the user's may be. */
  static RunReport checked(String text) {
    String source = "#pragma a\n#pragma b\n#pragma c\n#pragma d\ns[i] = 0;\n";
    ConstructResult.Finding fault =
        new ConstructResult.Finding(
            "race",
            text,
            List.of(new LoopResult.Place(5, 1, 4)),
            Optional.of("i = 1 " + text),
            Optional.of("add " + text));
    List<ConstructResult> constructs =
        List.of(
            new ConstructResult(
                1, 1, text, ConstructResult.Verdict.SAFE, Optional.empty(), List.of()),
            new ConstructResult(
                2, 1, text, ConstructResult.Verdict.UNDECIDED, Optional.of(text), List.of()),
            new ConstructResult(
                3, 1, text, ConstructResult.Verdict.FAULTY, Optional.empty(), List.of(fault)),
            new ConstructResult(
                4, 1, text, ConstructResult.Verdict.FAULTY, Optional.empty(), List.of(fault)));
    String fixed = source.replace("c\n", "c x\n").replace("d\n", "d y\n");
    return of(
        FileResult.checked(
            Path.of("a.c"), source.getBytes(UTF_8), fixed.getBytes(UTF_8), List.of(), constructs));
  }

  static RunReport of(FileResult... files) {
    return RunReport.of(Target.OPENMP, List.of(files), Optional.empty());
  }

  static FileResult file(String path, String input, String output, LoopResult... loops) {
    return FileResult.annotated(
        Path.of(path),
        input.getBytes(ISO_8859_1),
        output.getBytes(ISO_8859_1),
        List.of("a note"),
        List.of(loops),
        Statistics.NONE);
  }

  static LoopResult annotated(int line) {
    return loop(line, Verdict.PARALLEL, Action.ANNOTATED, Optional.empty());
  }

  static LoopResult refused(int line, String code, String message, LoopResult.Place... places) {
    LoopResult.Reason reason =
        new LoopResult.Reason(code, message, Optional.of("mend the " + code));
    return loop(line, Verdict.SERIAL, Action.LEFT, Optional.of(reason), places);
  }

  static String render(Format format, RunReport report) throws IOException {
    return new String(format.render(report), UTF_8);
  }

  private static LoopResult loop(
      int line,
      Verdict verdict,
      Action action,
      Optional<LoopResult.Reason> reason,
      LoopResult.Place... places) {
    return new LoopResult(
        line,
        1,
        "f",
        verdict,
        action,
        reason,
        List.of(places),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        0,
        0,
        false);
  }

  static Measurements.Loop measured(
      String path, int line, double share, double serialShare, Optional<Measurements.Guard> guard) {
    return new Measurements.Loop(
        path, line, 1, Optional.of(share), Optional.of(serialShare), guard);
  }
}
