package heddle.restructure;

import heddle.affine.Axis;
import heddle.affine.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A part of a nest on a device. All threads finish one before they start the next. */
sealed interface Stage {
  List<Step> steps();

  /** This and all inside it. */
  default Stream<Stage> andInner() {
    return Stream.of(this);
  }

  /**
   * A loop that all threads go through together.
   *
   * @param waits for each stage of its body, whether it needs any since the last that did
   */
  record Sequence(List<Step> steps, Row row, List<Stage> body, List<Boolean> waits)
      implements Stage {
    @Override
    public Stream<Stage> andInner() {
      return Stream.concat(Stream.of(this), body.stream().flatMap(Stage::andInner));
    }
  }

  /**
   * Loops whose iterations run at once. Each thread runs what is left in the source's order.
   *
   * @param spread from the one that neighbouring threads share
   * @param summed that of them which adds terms to one total
   */
  record Phase(List<Step> steps, List<Axis> spread, Optional<Axis> summed) implements Stage {}

  /** A matrix product, in tiles. */
  record Product(Contraction product) implements Stage {
    @Override
    public List<Step> steps() {
      return List.of(product.step());
    }
  }
}
