package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import heddle.diagnostic.Cause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the example that the manual gives for each reason. */
class ReasonsPageTest extends Workspace {
  private static final Path PAGE = Path.of("../docs/reasons.md");

  @Test
  void thePageListsEveryCodeAndNoOther() throws IOException {
    assertThat(Files.readAllLines(PAGE).stream().filter(line -> line.startsWith("### ")))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Cause.values()).map(cause -> "### " + cause.code()).toList());
  }

  @ParameterizedTest
  @EnumSource(value = Cause.class, mode = EnumSource.Mode.EXCLUDE, names = "INTERNAL_FAULT")
  void anExampleIsRefusedForItsReason(Cause cause) throws IOException {
    Matcher example =
        Pattern.compile("(?s)### " + cause.code() + "\n.*?```(\\w+)\n(?:// ([^\n]*)\n)?(.*?)```")
            .matcher(Files.readString(PAGE));
    assertThat(example.find()).isTrue();
    Path report = directory.resolve("report.json");
    List<Object> arguments =
        new ArrayList<>(
            List.of(file("example." + example.group(1), example.group(3)), "--report", report));
    String options = Objects.requireNonNullElse(example.group(2), "--min-work 0");
    arguments.addAll(0, Splitter.on(' ').splitToList(options));

    assertThat(heddle(arguments.toArray()).status()).isZero();
    assertThat(Files.readString(report)).contains('"' + cause.code() + '"');
  }
}
