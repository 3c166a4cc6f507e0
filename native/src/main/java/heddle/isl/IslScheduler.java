package heddle.isl;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.sun.jna.Pointer;
import heddle.solver.Scheduler;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** isl's scheduler and its generator of loops. Each call has a context of its own. */
public final class IslScheduler implements Scheduler {
  /** Each is about a second's work. */
  private static final long SCHEDULING_OPERATIONS = 1_500_000;

  private static final long GENERATING_OPERATIONS = 6_000_000;

  /** Steeper skews and longer shifts leave no locality to gain. */
  private static final int MAX_COEFFICIENT = 4;

  private static final int MAX_SHIFT = 16;

  // From isl's enumerations.
  private static final int NODE_BAND = 0;
  private static final int DIMENSION_PARAMETER = 1;
  private static final int DIMENSION_INPUT = 2;

  @Override
  public List<List<Poly>> band(
      List<Domain> domains, List<Precedence> precedences, Condition context) {
    Notation notation =
        notationFor(
            Stream.concat(domains.stream(), precedences.stream().map(Precedence::pairs)), context);
    String instances =
        notation.union(
            IntStream.range(0, domains.size())
                .mapToObj(i -> tupleOf(i, domains, notation) + suchThat(domains.get(i), notation))
                .toList());
    String pairs =
        notation.union(precedences.stream().map(each -> pairsOf(each, domains, notation)).toList());
    try (Isl isl = new Isl(SCHEDULING_OPERATIONS)) {
      isl.option("schedule_maximize_band_depth", 1);
      isl.option("schedule_separate_components", 0);
      isl.option("schedule_max_coefficient", MAX_COEFFICIENT);
      isl.option("schedule_max_constant_term", MAX_SHIFT);
      Pointer problem =
          isl.make("schedule_constraints_on_domain", isl.parse("union_set", instances));
      problem =
          isl.make("schedule_constraints_set_context", problem, contextOf(context, notation, isl));
      Pointer order = isl.keep("union_map", "union_map_coalesce", isl.parse("union_map", pairs));
      for (String kind : List.of("validity", "proximity", "coincidence")) {
        problem =
            isl.make(
                "schedule_constraints_set_" + kind, problem, isl.make("union_map_copy", order));
      }
      Pointer schedule = isl.keep("schedule", "schedule_constraints_compute_schedule", problem);
      Pointer top =
          isl.keep(
              "schedule_node", "schedule_node_child", isl.make("schedule_get_root", schedule), 0);
      return isl.number("schedule_node_get_type", top) == NODE_BAND
          ? rowsOf(top, domains, notation, isl)
          : List.of();
    } catch (Isl.Exhausted e) {
      return List.of();
    }
  }

  private static List<List<Poly>> rowsOf(
      Pointer band, List<Domain> domains, Notation notation, Isl isl) throws Isl.Exhausted {
    Pointer all = isl.keep("multi_union_pw_aff", "schedule_node_band_get_partial_schedule", band);
    List<List<Poly>> rows = new ArrayList<>();
    for (int member = 0; member < isl.number("multi_union_pw_aff_size", all); member++) {
      Pointer functions = isl.keep("union_pw_aff", "multi_union_pw_aff_get_at", all, member);
      List<Poly> row = new ArrayList<>();
      for (int i = 0; i < domains.size(); i++) {
        String space = notation.union(List.of(tupleOf(i, domains, notation) + " -> [x]"));
        Pointer function =
            isl.keep(
                "pw_aff",
                "union_pw_aff_extract_pw_aff",
                functions,
                isl.make(
                    "map_get_space", isl.keep("map", "map_read_from_str", isl.context, space)));
        if (isl.number("pw_aff_isa_aff", function) != 1) {
          return List.of();
        }
        Pointer affine = isl.keep("aff", "pw_aff_as_aff", isl.make("pw_aff_copy", function));
        row.add(valueOf(affine, domains.get(i).counters(), notation, isl));
      }
      rows.add(List.copyOf(row));
    }
    return List.copyOf(rows);
  }

  private static Poly valueOf(Pointer affine, List<Atom> counters, Notation notation, Isl isl)
      throws Isl.Exhausted {
    Poly sum = Poly.of(isl.value("aff_get_constant_val", affine));
    for (int i = 0; i < counters.size(); i++) {
      long factor = isl.value("aff_get_coefficient_val", affine, DIMENSION_INPUT, i);
      sum = sum.plus(Poly.of(counters.get(i)).times(factor));
    }
    for (int i = 0; i < isl.number("aff_dim", affine, DIMENSION_PARAMETER); i++) {
      long factor = isl.value("aff_get_coefficient_val", affine, DIMENSION_PARAMETER, i);
      Atom parameter = notation.named(isl.text("aff_get_dim_name", affine, DIMENSION_PARAMETER, i));
      sum = sum.plus(Poly.of(parameter).times(factor));
    }
    return sum;
  }

  @Override
  public Optional<List<Code>> generate(
      List<Domain> domains, List<List<Coordinate>> times, Condition context, String prefix) {
    Stream<Domain> timed = Streams.zip(domains.stream(), times.stream(), IslScheduler::mentioning);
    Notation notation = notationFor(Stream.concat(domains.stream(), timed), context);
    List<String> pieces = new ArrayList<>();
    for (int i = 0; i < domains.size(); i++) {
      pieces.add(
          tupleOf(i, domains, notation)
              + times.get(i).stream()
                  .map(each -> notation.of(each.value()))
                  .collect(joining(", ", " -> [", "]"))
              + suchThat(domains.get(i), notation));
    }
    try (Isl isl = new Isl(GENERATING_OPERATIONS)) {
      isl.option("ast_build_scale_strides", 0);
      Pointer build =
          isl.keep(
              "ast_build",
              "ast_build_set_options",
              isl.make("ast_build_from_context", contextOf(context, notation, isl)),
              isl.parse(
                  "union_map",
                  notation.union(times.stream().flatMap(IslScheduler::optionsOf).toList())));
      Pointer schedule = isl.parse("union_map", notation.union(pieces));
      Pointer tree = isl.keep("ast_node", "ast_build_node_from_schedule_map", build, schedule);
      return Optional.of(new AstReader(isl, notation, prefix).code(tree));
    } catch (Isl.Exhausted e) {
      return Optional.empty();
    }
  }

  /** Each holds wherever the constant coordinates before it have the values of this time. */
  private static Stream<String> optionsOf(List<Coordinate> time) {
    return IntStream.range(0, time.size())
        .filter(depth -> time.get(depth).undivided())
        .mapToObj(
            depth ->
                IntStream.range(0, time.size())
                    .mapToObj(
                        i ->
                            i < depth && time.get(i).value().isConstant()
                                ? time.get(i).value().toString()
                                : "t" + i)
                    .collect(joining(", ", "[", "] -> atomic[" + depth + "]")));
  }

  /** A domain whose parameters are those of a time. */
  private static Domain mentioning(Domain domain, List<Coordinate> time) {
    return new Domain(
        domain.counters(),
        domain.hidden(),
        new Condition.All(
            time.stream()
                .<Condition>map(
                    each -> new Condition.Comparison(each.value(), Condition.Relation.EQUAL))
                .toList()));
  }

  private static Notation notationFor(Stream<Domain> sets, Condition context) {
    Stream<Atom> free =
        sets.flatMap(
            set ->
                set.condition()
                    .atoms()
                    .filter(
                        atom -> !set.counters().contains(atom) && !set.hidden().contains(atom)));
    return new Notation(
        Stream.concat(free, context.atoms())
            .filter(atom -> atom instanceof Atom.Local)
            .distinct()
            .toList());
  }

  private static Pointer contextOf(Condition context, Notation notation, Isl isl)
      throws Isl.Exhausted {
    return isl.parse("set", notation.union(List.of(notation.suchThat(List.of(), context))));
  }

  private static String tupleOf(int number, List<Domain> domains, Notation notation) {
    return notation.tuple("S" + number, domains.get(number).counters());
  }

  private static String suchThat(Domain domain, Notation notation) {
    return notation.suchThat(domain.hidden(), domain.condition());
  }

  private static String pairsOf(Precedence precedence, List<Domain> domains, Notation notation) {
    List<Atom> counters = precedence.pairs().counters();
    int split = domains.get(precedence.from()).counters().size();
    return notation.tuple("S" + precedence.from(), counters.subList(0, split))
        + " -> "
        + notation.tuple("S" + precedence.to(), counters.subList(split, counters.size()))
        + suchThat(precedence.pairs(), notation);
  }
}
