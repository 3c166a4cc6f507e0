package heddle.report;

import heddle.api.ConstructResult;
import heddle.api.ConstructResult.Finding;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What Heddle found out about a directive, in the form of a compiler's diagnostic. */
public final class Diagnostic {
  private Diagnostic() {}

  /** The line that says where a fault is, what it is, and its code. */
  public static String headline(Path path, ConstructResult construct, Finding finding) {
    return placeOf(path, construct)
        + ": error: "
        + summary(construct, finding)
        + " ["
        + finding.code()
        + "]";
  }

  /** The underlined source, the witness and the fix. */
  public static List<String> details(SourceText source, Finding finding) {
    List<String> lines = new ArrayList<>(Excerpt.of(source, finding.places()));
    lines.addAll(notes(finding));
    return lines;
  }

  /** The line that says why a directive is undecided. */
  public static Optional<String> doubt(Path path, ConstructResult construct) {
    return construct
        .reason()
        .map(any -> placeOf(path, construct) + ": remark: " + summary(construct));
  }

  /** A directive's verdict, and why it is undecided. */
  public static String summary(ConstructResult construct) {
    return ("`" + construct.directive() + "` is " + Spelling.of(construct.verdict()))
        + construct.reason().map(why -> ": " + why).orElse("");
  }

  /** A fault, and the directive that has it. */
  public static String summary(ConstructResult construct, Finding finding) {
    return "in `" + construct.directive() + "`, " + finding.message();
  }

  static List<String> notes(Finding finding) {
    List<String> lines = new ArrayList<>();
    finding.witness().ifPresent(witness -> lines.add("note: " + witness));
    finding.fix().ifPresent(fix -> lines.add("fix: " + fix));
    return lines;
  }

  private static String placeOf(Path path, ConstructResult construct) {
    return path + ":" + construct.line() + ":" + construct.column();
  }
}
