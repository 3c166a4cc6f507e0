package heddle.translate;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.directives.Construct;
import heddle.emit.Pragma;
import heddle.plan.Kernel;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is to become of one family's directives. All are erased, but for those that are kept. */
final class Draft {
  private final ListMultimap<Integer, Pragma> before =
      MultimapBuilder.treeKeys().arrayListValues().build();
  private final ListMultimap<Range, Pragma> after =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final List<Range> braced = new ArrayList<>();
  private final List<Construct> kept = new ArrayList<>();
  private final List<SourceLoop> offered = new ArrayList<>();
  private final List<Spread> spreads = new ArrayList<>();
  private final Map<Mark, Objection> refused = new LinkedHashMap<>();
  private final Set<Translated.Remark> remarks = new LinkedHashSet<>();
  private final Set<Range> callees = new LinkedHashSet<>();
  private final Set<Kernel.Constant> constants = new LinkedHashSet<>();
  private boolean slow;

  /** Puts directives in the place of the one at an offset, or before the statement there. */
  void put(int offset, List<Pragma> pragmas) {
    before.putAll(offset, pragmas);
  }

  /** Puts a directive after some text, indented like its start. */
  void follow(Range text, Pragma pragma) {
    after.put(text, pragma);
  }

  /** Puts braces around some text, after the directives that its start has so far. */
  void brace(Range text) {
    braced.add(text);
  }

  void keep(Construct construct) {
    kept.add(construct);
  }

  /** Leaves a loop to the planner. */
  void offer(SourceLoop loop) {
    offered.add(loop);
  }

  void add(Spread spread) {
    spreads.add(spread);
  }

  void refuse(Mark mark, Objection objection) {
    refused.putIfAbsent(mark, objection);
  }

  void remark(int offset, String text) {
    remarks.add(new Translated.Remark(offset, text));
  }

  /** Says that the translation is right, but much slower than the planner's would be. */
  void slowDown(int offset, String why) {
    slow = true;
    remark(offset, why);
  }

  boolean isSlow() {
    return slow;
  }

  /** Says that a device calls the function with this text. */
  void call(Range callee) {
    callees.add(callee);
  }

  void declare(Kernel.Constant constant) {
    constants.add(constant);
  }

  ListMultimap<Integer, Pragma> before() {
    return before;
  }

  ListMultimap<Range, Pragma> after() {
    return after;
  }

  List<Range> braced() {
    return braced;
  }

  List<Construct> kept() {
    return kept;
  }

  List<SourceLoop> offered() {
    return offered;
  }

  List<Spread> spreads() {
    return spreads;
  }

  /** The marked loops that lose their directives. */
  Map<Mark, Objection> refused() {
    return refused;
  }

  Set<Translated.Remark> remarks() {
    return remarks;
  }

  Set<Range> callees() {
    return callees;
  }

  Set<Kernel.Constant> constants() {
    return constants;
  }
}
