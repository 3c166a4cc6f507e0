package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import java.util.Optional;

/** Says which clauses a target has no words for. None of them changes a result. */
record Omissions(Aim aim, Draft draft) {
  void remarkOn(Family family) {
    family
        .all()
        .filter(construct -> !draft.kept().contains(construct))
        .forEach(
            construct ->
                construct
                    .clauses()
                    .forEach(
                        clause ->
                            whyDropped(clause, construct)
                                .ifPresent(
                                    why ->
                                        draft.remark(
                                            construct.directive().start(),
                                            "`" + clause.text() + "` is dropped: " + why))));
  }

  private Optional<String> whyDropped(Clause clause, Construct construct) {
    return Optional.ofNullable(
        switch (clause.key()) {
          case ASYNC -> "the host waits for it";
          case NOWAIT -> Family.isHost(construct) ? null : "the host waits for it";
          case DEVICE ->
              aim == Aim.OPENACC || aim == Aim.PGI
                  ? "it runs on the device that ACC_DEVICE_NUM selects"
                  : null;
          case PROC ->
              aim == Aim.THREADS || !construct.is(Kind.DATA) ? null : "only a loop has units";
          case CACHE ->
              isInFastMemory(clause, construct)
                  ? null
                  : "only arrays that are private to a unit go to fast memory";
          default -> null;
        });
  }

  private boolean isInFastMemory(Clause cache, Construct construct) {
    return aim == Aim.THREADS
        || (aim.infers() && construct.isLoop())
        || cache.items().stream()
            .allMatch(
                item ->
                    draft.spreads().stream()
                        .filter(
                            spread ->
                                spread.level() == Spread.Level.UNITS
                                    && spread.range().end() >= construct.extent().end())
                        .anyMatch(
                            spread ->
                                item.root()
                                        .filter(root -> spread.range().contains(root.offset()))
                                        .isPresent()
                                    || spread.ownership().privates().stream()
                                        .anyMatch(own -> Marks.names(item, own))));
  }
}
