package heddle.races;

import heddle.directives.Construct;
import java.util.List;
import java.util.Optional;

/**
 * The verdict on one construct: faulty if it has faults, else undecided if it has a doubt, else
 * safe.
 *
 * @param doubt why it isn't proved safe, as a clause
 */
public record Judgement(Construct construct, List<Fault> faults, Optional<String> doubt) {}
