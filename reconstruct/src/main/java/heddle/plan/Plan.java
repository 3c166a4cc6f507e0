package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Reason;
import java.util.List;

/**
 * What to do with one function.
 *
 * @param left why a parallel loop gets no directive, by the offset of that loop
 * @param unmoved likewise why a nest keeps its order, if it might have had another
 */
public record Plan(
    List<Region> regions,
    ImmutableMap<Integer, Reason> left,
    ImmutableMap<Integer, Reason> unmoved) {}
