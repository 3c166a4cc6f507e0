package heddle.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import heddle.files.Inputs;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page's own files, the editor's, and the choices that the page offers. */
final class Site {
  private static final Pattern FILE =
      Pattern.compile("(/|/ace/js/|/ace/css/)([\\w-]+\\.(html|css|js|svg|png))");

  /** Where on the class path the files of each directory are. */
  private final Map<String, String> directories;

  Site() throws IOException {
    Properties pom = new Properties();
    try (InputStream in =
        Resources.getResource("META-INF/maven/org.webjars.npm/ace-builds/pom.properties")
            .openStream()) {
      pom.load(in);
    }
    String editor = "/META-INF/resources/webjars/ace-builds/" + pom.getProperty("version");
    directories =
        Map.of(
            "/",
            "page/",
            "/ace/js/",
            editor + "/src-min-noconflict/",
            "/ace/css/",
            editor + "/css/");
  }

  /** Answers with the file that a request names, if there is one. */
  boolean send(Context context) throws IOException {
    Matcher path = FILE.matcher(context.path().equals("/") ? "/index.html" : context.path());
    URL file =
        path.matches()
            ? Site.class.getResource(directories.get(path.group(1)) + path.group(2))
            : null;
    if (file == null) {
      return false;
    }
    byte[] bytes = Resources.toByteArray(file);
    String type = requireNonNull(ContentType.getMimeTypeByExtension(path.group(3)));
    context
        .header("Cache-Control", "no-cache")
        .header("ETag", "W/\"" + Hashing.murmur3_128().hashBytes(bytes) + "\"")
        .contentType(type.startsWith("text/") ? type + "; charset=utf-8" : type)
        .result(bytes);
    return true;
  }

  /** The targets, options and examples of {@code menu.json}, with the examples' text. */
  static ObjectNode menu(Settings settings) throws IOException {
    ObjectNode menu = Json.resource("menu.json").put("bodyBytes", settings.bodyBytes());
    Inputs.SUFFIXES.forEach(menu.putArray("suffixes")::add);
    for (JsonNode example : menu.path("examples")) {
      for (JsonNode file : example.path("files")) {
        String name = "examples/" + file.path("name").textValue();
        ((ObjectNode) file)
            .put("text", Resources.toString(Resources.getResource(Site.class, name), UTF_8));
      }
    }
    return menu;
  }
}
