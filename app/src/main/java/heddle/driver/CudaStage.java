package heddle.driver;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import heddle.clang.CompileException;
import heddle.clang.CudaReader;
import heddle.clang.FrontEnd;
import heddle.clang.Problem;
import heddle.clang.Translation;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.edit.Stripped;
import heddle.emit.Emitter;
import heddle.emit.cuda.CudaWriter;
import heddle.emit.cuda.CudaWriter.Form;
import heddle.ir.Unit;
import heddle.plan.Region;
import heddle.syntax.Closure;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes a file's regions from their sketch to CUDA that compiles. C goes into one file if it means
 * the same as C++ and loses no region by that.
 */
final class CudaStage {
  private final Driver.View view;
  private final Unit unit;
  private final Backend backend;
  private final List<Region> regions;
  private final Map<String, Closure> closures = new HashMap<>();
  private final Map<Region, Reason> faults = new HashMap<>();

  /**
   * One way to write the file.
   *
   * @param dropped the regions that it can't have
   * @param whySplit why a file of C isn't one of CUDA
   */
  record Version(
      CudaWriter writer,
      List<Region> regions,
      Map<Region, Reason> dropped,
      Optional<String> whySplit) {
    /** What the user must know in order to build some of its regions. */
    List<String> notesOn(List<Region> kept) {
      List<String> notes = new ArrayList<>();
      whySplit.ifPresent(
          why ->
              notes.add(
                  "its kernels go to a file of their own, as it isn't the same in C++: " + why));
      if (writer.needsRelaxed(kept)) {
        notes.add("some loops run on the device only if nvcc gets --expt-relaxed-constexpr");
      }
      return notes;
    }
  }

  CudaStage(Driver.View view, Backend backend, Emitter sketcher, List<Region> regions) {
    this.view = view;
    this.unit = view.unit();
    this.backend = backend;
    this.regions = regions;
    read(regions.stream().filter(Region::usesDevice).toList(), sketcher);
  }

  /** Finds the closures of some regions. Halving confines a fault to the one that causes it. */
  private void read(List<Region> some, Emitter sketcher) {
    try {
      closures.putAll(some.isEmpty() ? Map.of() : closuresIn(sketcher.render(some, List.of())));
    } catch (RuntimeException fault) {
      if (some.size() == 1) {
        faults.put(some.get(0), reasonFor(fault));
      } else {
        Lists.partition(some, (some.size() + 1) / 2).forEach(half -> read(half, sketcher));
      }
    }
  }

  private static Reason reasonFor(RuntimeException fault) {
    return Cause.INTERNAL_FAULT.at(-1, fault.toString());
  }

  private Map<String, Closure> closuresIn(byte[] sketch) {
    try {
      Stripped marks = Stripped.of(new SourceText(sketch));
      return Map.copyOf(
          Maps.transformValues(
              CudaReader.closuresIn(
                  view.translation().with(sketch),
                  backend.checkFlags(view.flags()),
                  unit.symbols().values()),
              closure -> closure.at(marks::strippedOffset)));
    } catch (CompileException | Stripped.EditedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** With {@code keepsName}, C stays C. */
  Version choose(boolean keepsName) {
    if (unit.syntax().cpp() || closures.isEmpty()) {
      return version(Form.WHOLE, Optional.empty());
    }
    if (keepsName) {
      return version(Form.SPLIT, Optional.empty());
    }
    CudaReader.AsCpp asCpp = asCpp();
    if (asCpp.difference().isPresent()) {
      return version(Form.SPLIT, asCpp.difference());
    }
    Version whole =
        version(asCpp.closed() ? Form.WHOLE : Form.WHOLE_WITH_C_LINKAGE, Optional.empty());
    if (whole.dropped().isEmpty()) {
      return whole;
    }
    Version split =
        version(Form.SPLIT, whole.dropped().values().stream().map(Reason::message).findFirst());
    return split.regions().size() > whole.regions().size() ? split : whole;
  }

  private CudaReader.AsCpp asCpp() {
    try {
      return CudaReader.compare(view.translation().with(unit.source().bytes()), view.flags());
    } catch (CompileException | RuntimeException e) {
      return new CudaReader.AsCpp(false, Optional.of(String.valueOf(e.getMessage())));
    }
  }

  private Version version(Form form, Optional<String> whySplit) {
    CudaWriter writer = new CudaWriter(unit, backend.profile(), form, closures);
    Map<Region, Reason> dropped = new LinkedHashMap<>(faults);
    List<Region> ready = new ArrayList<>();
    for (Region region : regions.stream().filter(own -> !faults.containsKey(own)).toList()) {
      try {
        if (region.usesDevice()) {
          writer.prepare(region);
        }
        ready.add(region);
      } catch (Refusal refusal) {
        dropped.put(region, refusal.reason());
      } catch (RuntimeException fault) {
        dropped.put(region, reasonFor(fault));
      }
    }
    return new Version(writer, extended(writer, List.of(), ready, dropped), dropped, whySplit);
  }

  /** Some regions that compile, and those of some more with which they still do. */
  private List<Region> extended(
      CudaWriter writer, List<Region> kept, List<Region> more, Map<Region, Reason> dropped) {
    List<Region> all = Stream.concat(kept.stream(), more.stream()).toList();
    Optional<Reason> error =
        more.stream().anyMatch(Region::usesDevice) ? objectionTo(writer, all) : Optional.empty();
    if (error.isEmpty()) {
      return all;
    }
    if (more.size() == 1) {
      dropped.put(more.get(0), error.get());
      return kept;
    }
    int half = more.size() / 2;
    return extended(
        writer,
        extended(writer, kept, more.subList(0, half), dropped),
        more.subList(half, more.size()),
        dropped);
  }

  private Optional<Reason> objectionTo(CudaWriter writer, List<Region> some) {
    try {
      return errorIn(writer.write(some, List.of()))
          .map(error -> Cause.NOT_ON_DEVICE.at(-1, "code that isn't CUDA C++ (" + error + ")"));
    } catch (RuntimeException fault) {
      return Optional.of(reasonFor(fault));
    }
  }

  private Optional<String> errorIn(CudaWriter.Output output) {
    Translation source = view.translation().with(output.source());
    if (output.kernels().isEmpty()) {
      List<String> flags = new ArrayList<>(view.flags());
      flags.add("-D" + CudaWriter.RELAXED);
      return CudaReader.errorIn(source, flags);
    }
    return CudaReader.errorIn(
            Translation.of(Path.of("kernels.cpp"), output.kernels().get()), List.of())
        .or(() -> FrontEnd.check(source, view.flags()).stream().map(Problem::message).findFirst());
  }
}
