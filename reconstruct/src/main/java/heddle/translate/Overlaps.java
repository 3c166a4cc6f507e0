package heddle.translate;

import com.google.common.collect.Iterables;
import heddle.directives.Clause;
import heddle.emit.Pragma;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lets neighbouring loops run at the same time where {@code id} and {@code concurrent} allow it.
 */
record Overlaps(Facts facts, Aim aim, Draft draft) {
  /** The same launches, with queues for those that overlap. A wait follows each run of them. */
  List<Launch> queued(List<Launch> launches) {
    List<Launch> result = new ArrayList<>();
    for (int start = 0, end; start < launches.size(); start = end) {
      end = start + 1;
      while (end < launches.size() && joins(launches.get(end), launches.subList(start, end))) {
        end++;
      }
      if (end == start + 1) {
        result.add(launches.get(start));
        continue;
      }
      for (int i = start; i < end; i++) {
        result.add(launches.get(i).queued(i - start + 1));
      }
      enclose(new Range(markOf(launches.get(start)).offset(), launches.get(end - 1).range().end()));
    }
    result.stream()
        .filter(
            launch ->
                launch.queue().isEmpty()
                    && launch.loop().isPresent()
                    && markOf(launch).clauses(Clause.Key.CONCURRENT).findAny().isPresent())
        .forEach(
            launch ->
                draft.remark(
                    markOf(launch).offset(),
                    "`concurrent` is dropped: only neighbouring loops overlap, in OpenMP or OpenACC, if they share no written array and need no transfer or reduction"));
    return result;
  }

  private void enclose(Range run) {
    if (aim == Aim.THREADS) {
      draft.put(run.start(), List.of(new Pragma("omp parallel", List.of())));
      draft.brace(run);
    } else {
      draft.follow(run, new Pragma(aim == Aim.OPENACC ? "acc wait" : "omp taskwait", List.of()));
    }
  }

  private boolean joins(Launch next, List<Launch> run) {
    return !aim.infers()
        && mayQueue(next)
        && markOf(next).loop().is(SourceLoop.Trait.FOLLOWS_LOOP)
        && run.stream()
            .allMatch(
                each ->
                    mayQueue(each)
                        && (allows(each, next) || allows(next, each))
                        && !conflict(each, next))
        && facts
                .loopsIn(new Range(Iterables.getLast(run).range().start(), next.range().end()))
                .size()
            == 2
        && facts.unit().syntax().directives().stream()
            .map(line -> line.range().start())
            .noneMatch(
                at -> at >= Iterables.getLast(run).range().end() && at < markOf(next).offset());
  }

  private static boolean mayQueue(Launch launch) {
    return launch
            .loop()
            .filter(
                loop ->
                    loop.level() != Spread.Level.LANES
                        && loop.ownership().results().isEmpty()
                        && loop.mark().loop().is(SourceLoop.Trait.IN_BLOCK)
                        && loop.mark().own().isPresent())
            .isPresent()
        && launch.moves().stream().allMatch(move -> move.key() == Clause.Key.PRESENT);
  }

  private static boolean allows(Launch one, Launch other) {
    return markOf(other)
        .argument(Clause.Key.ID)
        .filter(
            id ->
                markOf(one)
                    .clauses(Clause.Key.CONCURRENT)
                    .flatMap(clause -> clause.arguments().stream())
                    .anyMatch(named -> named.text().equals(id.text())))
        .isPresent();
  }

  private boolean conflict(Launch one, Launch other) {
    return accessesOf(one)
        .anyMatch(
            first ->
                accessesOf(other)
                    .anyMatch(
                        second ->
                            (first.write() || second.write())
                                && first.base().equals(second.base())
                                && !(first.base() instanceof Base.Anonymous)
                                && !isPrivate(first.base(), one)));
  }

  private static boolean isPrivate(Base base, Launch launch) {
    return base instanceof Base.Storage storage
        && launch.loop().orElseThrow().ownership().privates().contains(storage.variable());
  }

  private Stream<Access> accessesOf(Launch launch) {
    return facts.findingOf(markOf(launch).loop()).stream()
        .flatMap(finding -> finding.study().nest().accesses().stream());
  }

  private static Mark markOf(Launch launch) {
    return launch.loop().orElseThrow().mark();
  }
}
