package heddle.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import heddle.report.Spelling;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One object of a request. A field that is null counts as missing, and a wrong one is refused. */
final class Fields {
  private final JsonNode object;
  private final String prefix;
  private final Set<String> known = new LinkedHashSet<>();

  private Fields(JsonNode object, String prefix) {
    this.object = object;
    this.prefix = prefix;
  }

  static Fields of(JsonNode body) {
    if (!body.isObject()) {
      throw Problem.badRequest("the body must be a JSON object");
    }
    return new Fields(body, "");
  }

  Optional<String> text(String name) {
    return value(name, JsonNode::isTextual, "a string").map(JsonNode::textValue);
  }

  boolean isOn(String name) {
    return value(name, JsonNode::isBoolean, "true or false")
        .filter(JsonNode::booleanValue)
        .isPresent();
  }

  Optional<Long> count(String name) {
    return value(
            name,
            node -> node.isIntegralNumber() && node.canConvertToLong() && node.longValue() >= 0,
            "a whole number, 0 or more")
        .map(JsonNode::longValue);
  }

  List<String> texts(String name) {
    return elements(name, JsonNode::isTextual, "strings").map(JsonNode::textValue).toList();
  }

  List<Fields> objects(String name) {
    return Streams.mapWithIndex(
            elements(name, JsonNode::isObject, "objects"),
            (element, index) -> new Fields(element, prefix + name + "[" + index + "]."))
        .toList();
  }

  <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    return text(name).map(word -> constant(name, word, type));
  }

  <E extends Enum<E>> List<E> choices(String name, Class<E> type) {
    return texts(name).stream().distinct().map(word -> constant(name, word, type)).toList();
  }

  /** Refuses the fields that nobody has asked for, as a misspelt option would go unnoticed. */
  void refuseOthers() {
    object
        .fieldNames()
        .forEachRemaining(
            name -> {
              if (!known.contains(name)) {
                throw Problem.badRequest(
                    ("unknown field " + Problem.quoted(prefix + name))
                        + ("; choose from " + String.join(", ", known)));
              }
            });
  }

  Problem wrong(String name, String complaint) {
    return Problem.badRequest(prefix + name + " " + complaint);
  }

  private <E extends Enum<E>> E constant(String name, String word, Class<E> type) {
    Map<String, E> constants = Maps.uniqueIndex(EnumSet.allOf(type), Spelling::of);
    E constant = constants.get(word);
    if (constant == null) {
      throw wrong(
          name,
          "can't be "
              + Problem.quoted(word)
              + "; choose from "
              + String.join(", ", constants.keySet()));
    }
    return constant;
  }

  private Stream<JsonNode> elements(String name, Predicate<JsonNode> fits, String kind) {
    return value(
            name, node -> node.isArray() && node.valueStream().allMatch(fits), "a list of " + kind)
        .stream()
        .flatMap(JsonNode::valueStream);
  }

  private Optional<JsonNode> value(String name, Predicate<JsonNode> fits, String kind) {
    known.add(name);
    if (!object.hasNonNull(name)) {
      return Optional.empty();
    }
    if (!fits.test(object.get(name))) {
      throw wrong(name, "must be " + kind);
    }
    return Optional.of(object.get(name));
  }
}
