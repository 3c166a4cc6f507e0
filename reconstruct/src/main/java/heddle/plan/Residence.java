package heddle.plan;

import java.util.List;

/**
 * What a device's region does and relies on to move less data.
 *
 * @param updates what goes to the host and back, in order
 * @param guests the regions of its callees, which take their guards as tested while it runs. It is
 *     wrong without any of them
 * @param spared the arrays that lack a copy because no known caller sets them, or reads them
 */
public record Residence(List<Update> updates, List<Region> guests, List<String> spared) {
  public static final Residence NONE = new Residence(List.of(), List.of(), List.of());
}
