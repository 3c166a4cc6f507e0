package heddle.cc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Rows of words as the cache stores them. A JSON library would take longer to load than to run. */
final class Table {
  private Table() {}

  static byte[] write(List<List<String>> rows) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(rows.size());
    for (List<String> row : rows) {
      out.writeInt(row.size());
      for (String word : row) {
        byte[] encoded = word.getBytes(UTF_8);
        out.writeInt(encoded.length);
        out.write(encoded);
      }
    }
    return bytes.toByteArray();
  }

  static List<List<String>> read(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    List<List<String>> rows = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      List<String> row = new ArrayList<>();
      for (int words = in.readInt(); words > 0; words--) {
        row.add(new String(in.readNBytes(Math.max(0, in.readInt())), UTF_8));
      }
      rows.add(row);
    }
    return rows;
  }
}
