package heddle.affine;

import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.List;
import java.util.Optional;

/**
 * What a step may read or write. Two touches meet only in one array, at equal subscripts.
 *
 * @param subscripts one that is absent may be anything. They may have coordinates of the step's own
 *     inner loops
 * @param when holds, beside the step's domain, whenever it happens
 * @param offset its place in the file
 * @param total whether it is the read or the write of the total that its step adds to
 */
public record Touch(
    String array,
    List<Optional<Poly>> subscripts,
    Condition when,
    boolean write,
    long bytes,
    int offset,
    boolean total) {

  Touch ofTotal() {
    return new Touch(array, subscripts, when, write, bytes, offset, true);
  }

  /** Its subscripts without their constants. */
  public List<Optional<Poly>> moving() {
    return subscripts.stream().map(each -> each.map(Poly::withoutConstant)).toList();
  }

  boolean goesWith(Touch other) {
    return array.equals(other.array) && subscripts.equals(other.subscripts);
  }
}
