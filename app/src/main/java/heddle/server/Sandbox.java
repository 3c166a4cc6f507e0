package heddle.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import heddle.clang.Confinement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A private directory with the files of one request, outside which Clang sees only headers. */
final class Sandbox implements AutoCloseable {
  private final Path root;

  Sandbox() throws IOException {
    root = Files.createTempDirectory("heddle-request").toRealPath();
  }

  Path add(Upload file) throws IOException {
    Path path = root.resolve(file.name());
    MoreFiles.createParentDirectories(path);
    return Files.write(path, file.bytes());
  }

  List<String> confining(AllowedFlags flags) {
    return ImmutableList.<String>builder()
        .addAll(flags.below(root))
        .add(Confinement.flagFor(root))
        .build();
  }

  /** Rewrites each path in a tree as the client knows it. No client can know the random root. */
  JsonNode withOwnNames(JsonNode tree) {
    if (tree instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(withOwnNames(field.getValue())));
    } else if (tree instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, withOwnNames(array.get(i)));
      }
    } else if (tree.isTextual()) {
      return new TextNode(tree.textValue().replace(root + "/", "").replace(root.toString(), "."));
    }
    return tree;
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
