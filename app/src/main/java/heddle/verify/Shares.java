package heddle.verify;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import heddle.api.LoopResult;
import heddle.api.Verification;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Gives each sample to every loop that one of its lines is in, once, however deep a recursion. */
final class Shares {
  private Shares() {}

  /** {@code parallel} says whether an annotated loop of a source was seen to run in parallel. */
  static Verification.Profile of(
      Multiset<Set<Sampler.Line>> samples,
      List<Source> sources,
      BiPredicate<Source, Source.Loop> parallel) {
    SetMultimap<Sampler.Line, Source.Loop> around = HashMultimap.create();
    Set<Source.Loop> launched = new HashSet<>();
    for (Source source : sources) {
      for (Source.Loop loop : source.loops()) {
        int last = source.original().line(loop.range().end() - 1);
        for (int line = source.original().line(loop.range().start()); line <= last; line++) {
          around.put(new Sampler.Line(source.place(), line), loop);
        }
        if (loop.result().action() == LoopResult.Action.ANNOTATED && parallel.test(source, loop)) {
          launched.add(loop);
        }
      }
    }
    Multiset<Source.Loop> all = HashMultiset.create();
    Multiset<Source.Loop> serial = HashMultiset.create();
    long inParallel = 0;
    for (Multiset.Entry<Set<Sampler.Line>> sample : samples.entrySet()) {
      Set<Source.Loop> loops =
          sample.getElement().stream().flatMap(line -> around.get(line).stream()).collect(toSet());
      loops.forEach(loop -> all.add(loop, sample.getCount()));
      if (Collections.disjoint(launched, loops)) {
        loops.forEach(loop -> serial.add(loop, sample.getCount()));
      } else {
        inParallel += sample.getCount();
      }
    }
    double total = samples.size();
    return new Verification.Profile(
        samples.size(),
        inParallel / total,
        sources.stream()
            .flatMap(source -> source.loops().stream())
            .filter(all::contains)
            .map(
                loop ->
                    new Verification.LoopTime(
                        loop.path(),
                        loop.result(),
                        all.count(loop) / total,
                        serial.count(loop) / total))
            .sorted(Comparator.comparingDouble(Verification.LoopTime::share).reversed())
            .toList());
  }
}
