package heddle.cc;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A finding with its source.
 *
 * @param directory where the cache has its report and its copy, unless it wasn't worth keeping
 */
record Entry(Probe probe, Finding finding, Optional<Path> directory) {
  static final String FINDING = "finding";
  static final String REPORT = "report.json";
}
