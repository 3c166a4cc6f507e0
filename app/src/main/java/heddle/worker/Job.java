package heddle.worker;

import com.google.common.collect.ImmutableMap;
import heddle.api.Options;
import heddle.driver.Task;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.Set;

/**
 * One run, or what is left of it, as a worker is asked for it.
 *
 * @param files all that are compiled and linked
 * @param wanted those of them to annotate
 * @param alone those that no other file may be worked on beside, so that a crash has one suspect
 * @param complete false if a file of the run is missing from {@code files}
 * @param hasty whether Clang and libclang read a file at once, so that a crash of either ends the
 *     worker
 */
record Job(
    Task task,
    ImmutableMap<Path, SourceText> files,
    Set<Path> wanted,
    Set<Path> alone,
    boolean complete,
    boolean hasty,
    Options options,
    int threads) {}
