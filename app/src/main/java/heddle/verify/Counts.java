package heddle.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import heddle.api.Target;
import heddle.api.Verification;
import heddle.api.Verification.Problem;
import heddle.edit.Insertion;
import heddle.emit.Counting;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * How often each region ran in parallel, as one run of an instrumented build counted it.
 *
 * @param directivesOn whether any file was built with its directives switched on
 * @param workers whether any region had a second thread or a device to run on
 */
record Counts(
    boolean directivesOn, boolean workers, Map<Source.Loop, Verification.Region> regions) {
  private static final Pattern CALL =
      Pattern.compile("(" + Counting.GUARDED + "|" + Counting.UNGUARDED + ")\\((\\d+),");

  /** The slots before those of the first region; see {@code count.h}. */
  private static final int FLAG_SLOTS = 2;

  private record Site(Source.Loop loop, boolean guarded) {}

  static Counts of(Workshop workshop, Target target, List<String> flags) throws IOException, Halt {
    Path header = workshop.scratch().fresh("-count.h");
    Path file = workshop.scratch().fresh(".counts");
    List<Site> sites = new ArrayList<>();
    Map<Path, byte[]> texts = new HashMap<>();
    for (Source source : workshop.sources()) {
      texts.put(source.place(), instrumented(source, header, sites));
    }
    int slots = FLAG_SLOTS + 2 * sites.size();
    Files.writeString(header, header(target, file, slots));
    Workshop.Program program =
        workshop.build(
            "the version that counts guards",
            source -> requireNonNull(texts.get(source.place())),
            flags,
            Problem.Kind.UNVERIFIABLE);
    Files.write(file, new byte[slots * Long.BYTES]);
    workshop.run(program, Map.of(), Problem.Kind.UNVERIFIABLE);

    LongBuffer counts =
        ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder()).asLongBuffer();
    boolean directivesOn = counts.get() > 0;
    boolean workers = counts.get() > 0;
    Map<Source.Loop, Verification.Region> regions = new LinkedHashMap<>();
    for (Site site : sites) {
      long failed = counts.get();
      long taken = counts.get();
      Source.Loop loop = site.loop();
      regions.merge(
          loop,
          new Verification.Region(loop.path(), loop.result(), site.guarded(), taken, failed),
          Counts::sum);
    }
    return new Counts(directivesOn, workers, regions);
  }

  /** Whether the region that an annotated loop is part of was ever seen to run in parallel. */
  boolean ranInParallel(Source source, Source.Loop loop) {
    List<Source.Loop> upToIt = source.loops().subList(0, source.loops().indexOf(loop) + 1);
    return Lists.reverse(upToIt).stream()
        .filter(regions::containsKey)
        .findFirst()
        .map(regions::get)
        .filter(region -> workers && region.taken() > 0)
        .isPresent();
  }

  /** The instances of a template may have several copies of one loop. */
  private static Verification.Region sum(Verification.Region first, Verification.Region second) {
    return new Verification.Region(
        first.path(),
        first.loop(),
        first.guarded() || second.guarded(),
        first.taken() + second.taken(),
        first.failed() + second.failed());
  }

  /** A file's text for counting. Each call in it is given the slots of one more site. */
  private static byte[] instrumented(Source source, Path header, List<Site> sites) {
    byte[] counting = source.result().instrumentation().counting();
    if (counting.length == 0) {
      return source.result().output();
    }
    String text =
        CALL.matcher(new String(counting, ISO_8859_1))
            .replaceAll(
                call -> {
                  int slot = FLAG_SLOTS + 2 * sites.size();
                  sites.add(
                      new Site(
                          loopFrom(Integer.parseInt(call.group(2)), source),
                          call.group(1).equals(Counting.GUARDED)));
                  return "HEDDLE_COUNT(" + slot + ",";
                });
    String include = SourceText.encode("#include \"" + header + "\"\n");
    return Insertion.apply(
        text.getBytes(ISO_8859_1), List.of(new Insertion(source.original().start(), include)));
  }

  private static Source.Loop loopFrom(int offset, Source source) {
    return source.loops().stream()
        .filter(loop -> loop.range().start() >= offset)
        .findFirst()
        .orElseThrow();
  }

  private static String header(Target target, Path file, int slots) throws IOException {
    String workers =
        switch (target) {
          case API, PGI, CUDA, CODELET ->
              throw new IllegalArgumentException("no compiler builds " + target);
          case OPENMP -> "(heddle_count_threads() > 1)";
          case OPENMP_GPU -> "(heddle_count_omp_devices() > 0)";
          case OPENACC -> "(heddle_count_acc_devices(HEDDLE_ACC_DEVICE_NOT_HOST) > 0)";
        };
    return String.join(
        "\n",
        "#ifndef HEDDLE_COUNT_FILE",
        "#pragma GCC system_header",
        "#define HEDDLE_COUNT_FILE \"" + file + "\"",
        "#define HEDDLE_COUNT_SLOTS " + slots,
        "#define HEDDLE_COUNT_ON " + (target == Target.OPENACC ? "_OPENACC" : "_OPENMP"),
        "#define HEDDLE_COUNT_WORKERS " + workers,
        Resources.toString(Resources.getResource(Counts.class, "count.h"), UTF_8),
        "#endif\n");
  }
}
