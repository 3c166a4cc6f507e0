package heddle.restructure;

import heddle.syntax.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Some code of a kernel: as plain C that names the same variables, and as CUDA. */
record Twin(List<Statement> plain, List<Statement> device) {
  static final Twin EMPTY = of(List.of());

  static Twin of(List<Statement> both) {
    return new Twin(both, both);
  }

  static Twin onDevice(Statement statement) {
    return new Twin(List.of(), List.of(statement));
  }

  Twin then(Twin next) {
    return new Twin(
        Stream.concat(plain.stream(), next.plain.stream()).toList(),
        Stream.concat(device.stream(), next.device.stream()).toList());
  }

  /** In a loop, which on the device has another head. */
  Twin in(Header header, String head) {
    return new Twin(List.of(header.around(plain)), List.of(new Statement.Control(head, device)));
  }

  Twin in(Header header) {
    return new Twin(List.of(header.around(plain)), List.of(header.around(device)));
  }

  Twin enclosed() {
    return new Twin(Statement.enclosed(plain), Statement.enclosed(device));
  }
}
