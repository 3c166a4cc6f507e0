package heddle.driver;

import static java.util.stream.Collectors.joining;

import heddle.clang.CodeletReader;
import heddle.clang.CompileException;
import heddle.clang.Translation;
import heddle.codelets.Offloads;
import heddle.codelets.Remark;
import heddle.directives.Constructs.Mistake;
import heddle.directives.HmppParser;
import heddle.ir.Unit;
import heddle.syntax.CodeletText;
import heddle.syntax.Syntax;
import heddle.z3.Z3Solver;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The HMPP directives of one compiled file, and what they ask for. */
record HmppReading(CodeletText text, Offloads offloads) {
  static boolean isNeeded(Syntax syntax) {
    return syntax.directives().stream().anyMatch(line -> line.active() && HmppParser.isHmpp(line));
  }

  static HmppReading of(Translation translation, List<String> flags, Unit unit) {
    try {
      CodeletText text = CodeletReader.read(translation, flags);
      return new HmppReading(text, Offloads.of(unit, text, new Z3Solver()));
    } catch (CompileException e) {
      throw new IllegalStateException(e);
    }
  }

  /** What keeps the file from being translated, a line for each; empty if nothing does. */
  String errors(Function<Mistake, String> describe) {
    return Stream.concat(
            offloads.mistakes().stream(),
            offloads.remarks().stream()
                .filter(Remark::isError)
                .map(remark -> new Mistake(remark.directive().start(), remark.text())))
        .sorted(Comparator.comparingInt(Mistake::offset))
        .map(describe)
        .collect(joining("\n"));
  }
}
