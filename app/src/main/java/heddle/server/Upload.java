package heddle.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import heddle.files.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One file of a request. Its name is a plain path below the request's directory. */
final class Upload {
  private static final int MAX_FILES = 64;
  private static final int MAX_NAME_BYTES = 200;

  /** Clang can't replace a header that has a semicolon in its path. */
  private static final CharMatcher FORBIDDEN =
      CharMatcher.anyOf("\\;").or(CharMatcher.javaIsoControl());

  private final String name;
  private final byte[] bytes;
  private final boolean cameAsText;

  private Upload(String name, byte[] bytes, boolean cameAsText) {
    this.name = name;
    this.bytes = bytes;
    this.cameAsText = cameAsText;
  }

  /** The files of a request, of which at least one is to be annotated. */
  static List<Upload> allOf(Fields request) {
    List<Fields> files = request.objects("files");
    if (files.size() > MAX_FILES) {
      throw new Problem(
          Problem.Code.TOO_LARGE, "a request may have " + MAX_FILES + " files at most");
    }
    List<Upload> uploads = new ArrayList<>();
    for (Fields file : files) {
      Upload upload = of(file);
      uploads.forEach(upload::refuseClash);
      uploads.add(upload);
    }
    if (uploads.stream().noneMatch(Upload::isAnnotated)) {
      throw request.wrong(
          "files", "needs a file whose name ends in one of " + String.join(" ", Inputs.SUFFIXES));
    }
    return List.copyOf(uploads);
  }

  private static Upload of(Fields file) {
    String name = file.text("name").orElseThrow(() -> file.wrong("name", "is missing"));
    Optional<String> text = file.text("text");
    Optional<String> base64 = file.text("base64");
    file.refuseOthers();
    if (!isPlainPath(name)) {
      throw file.wrong(
          "name",
          ("can't be " + Problem.quoted(name) + "; give a relative path of " + MAX_NAME_BYTES)
              + " bytes at most, with no '.' or '..' part, backslash, semicolon or control character");
    }
    if (text.isPresent() == base64.isPresent()) {
      throw file.wrong("text", "or base64 must be given, and not both");
    }
    if (!text.map(Upload::isUnicode).orElse(true)) {
      throw file.wrong("text", "has half of a surrogate pair");
    }
    try {
      return text.isPresent()
          ? new Upload(name, text.get().getBytes(UTF_8), true)
          : new Upload(name, Base64.getDecoder().decode(base64.orElseThrow()), false);
    } catch (IllegalArgumentException e) {
      throw file.wrong("base64", "is not valid base64");
    }
  }

  static boolean isPlainPath(String path) {
    return isUnicode(path)
        && path.getBytes(UTF_8).length <= MAX_NAME_BYTES
        && FORBIDDEN.matchesNoneOf(path)
        && Splitter.on('/').splitToStream(path).noneMatch(Set.of("", ".", "..")::contains);
  }

  private static boolean isUnicode(String text) {
    return UTF_8.newEncoder().canEncode(text);
  }

  private void refuseClash(Upload other) {
    if (name.equals(other.name)) {
      throw Problem.badRequest("two files are named " + Problem.quoted(name));
    }
    if (name.startsWith(other.name + "/") || other.name.startsWith(name + "/")) {
      throw Problem.badRequest(
          Problem.quoted(other.name) + " and " + Problem.quoted(name) + " make a file a directory");
    }
  }

  String name() {
    return name;
  }

  byte[] bytes() {
    return bytes.clone();
  }

  /** Whether it is a source or a header. Any other file is only there to be included. */
  boolean isAnnotated() {
    return Inputs.isCompiled(Path.of(name)) || Inputs.isHeader(Path.of(name));
  }

  /** This file with other contents, in the form in which it came. */
  ObjectNode echo(byte[] contents) {
    ObjectNode file = JsonNodeFactory.instance.objectNode().put("name", name);
    return cameAsText
        ? file.put("text", new String(contents, UTF_8))
        : file.put("base64", contents);
  }
}
