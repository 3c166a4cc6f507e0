package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import heddle.edit.Stripped.EditedException;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever the layout inserts, stripping takes out, and nothing else. */
class RoundTripTest {
  private static final String BYTE_ORDER_MARK = "\357\273\277";
  private static final List<String> DIRECTIVE = List.of("#pragma omp parallel for \\\n    if (n)");

  /** Code that may stand before or after a loop, much of it made to look like a marker. */
  private static final List<String> NEIGHBOURS =
      List.of(
          "\n",
          "\n\n",
          "  ",
          "\t",
          "x++; ",
          "x = \\\n 1;",
          " \\\n",
          "// caf\351's\n",
          "// /* heddle */\n",
          "/* two\nlines */",
          "/* heddle: mine */",
          "s = \"/* heddle */\";",
          "s = \"\\\" /* heddle copy 123abc */\";",
          "s = \"/* heddle end */ /* heddle resume */\";",
          "s = R\"(\n#pragma x /* heddle */\n)\";",
          "c = '\"';",
          "n = 1'000;",
          "\n#define Q \"/* heddle */\"\n");

  private static final List<String> LOOPS =
      List.of(
          "for (;;) work();",
          "for (;;) {\n\twork(); // it's \"done\n}",
          "for (;;) \\\n  work(\"/* heddle end */\");",
          "for (;;) {\n#if A\n  work();\n#endif\n\n}");

  /** A file with one char for each byte, and the loop in it. */
  record Sample(String text, Range loop) {
    Layout layout() {
      return new Layout(sourceOf(text));
    }

    String with(List<Insertion> insertions) {
      return new String(Insertion.apply(text.getBytes(ISO_8859_1), insertions), ISO_8859_1);
    }

    String withDirective() {
      return with(List.of(layout().linesBefore(loop.start(), DIRECTIVE)));
    }

    String withCopy() {
      Layout layout = layout();
      List<String> lines = new ArrayList<>(List.of("if (guard) {"));
      lines.addAll(layout.copyOf(loop, 1, new TreeMap<>(Map.of(loop.start(), DIRECTIVE))));
      lines.add("} else {");
      return with(
          List.of(
              layout.copyBefore(loop.start(), lines),
              layout.linesAfter(loop.end(), layout.indentAt(loop.start()), List.of("}"))));
    }
  }

  @Property(seed = "1", tries = 500)
  void textWithoutMarkersIsLeftAlone(@ForAll("samples") Sample sample) throws EditedException {
    assertThat(Stripped.of(sourceOf(sample.text())).removed()).isEmpty();
  }

  @Property(seed = "2", tries = 500)
  void aDirectiveComesOutAgain(@ForAll("samples") Sample sample) throws EditedException {
    assertThat(strip(sample.withDirective())).isEqualTo(sample.text());
  }

  @Property(seed = "3", tries = 500)
  void aCopyComesOutAgain(@ForAll("samples") Sample sample) throws EditedException {
    assertThat(strip(sample.withCopy())).isEqualTo(sample.text());
  }

  @Property(seed = "4", tries = 200)
  void offsetsLeadBackToTheOriginalLoop(@ForAll("samples") Sample sample) throws EditedException {
    String output = sample.withCopy();
    assertThat(Stripped.of(sourceOf(output)).inputOffset(sample.loop().start()))
        .isEqualTo(output.lastIndexOf("for (;;)"));
  }

  @Property(seed = "5", tries = 200)
  void anEditedCopyIsRefused(@ForAll("samples") Sample sample) {
    assertThatThrownBy(() -> strip(sample.withCopy().replaceFirst("work", "rest")))
        .isInstanceOf(EditedException.class)
        .hasMessageContaining("edited");
  }

  @Property(seed = "6", tries = 200)
  void aCopyMayBeRespaced(@ForAll("samples") Sample sample) throws EditedException {
    assertThat(strip(sample.withCopy().replace("if (guard) {", "if( guard )\n{")))
        .isEqualTo(sample.text());
  }

  @Example
  void aCopyWithoutItsEndIsRefused() {
    String cut = sample("", "\n", LOOPS.get(0), "\n", "\n").withCopy().replace(Markers.END, "");
    assertThatThrownBy(() -> strip(cut))
        .isInstanceOf(EditedException.class)
        .hasMessageContaining("line 2");
  }

  @Example
  void insertedLinesTakeTheIndentAndLineEndOfTheLoop() {
    assertThat(sample(BYTE_ORDER_MARK, "\t", LOOPS.get(0), "\n", "\r\n").withDirective())
        .isEqualTo(
            BYTE_ORDER_MARK
                + "\t#pragma omp parallel for \\\r\n\t    if (n) /* heddle */\r\n"
                + "\tfor (;;) work();\r\n");
  }

  @Provide
  Arbitrary<Sample> samples() {
    Arbitrary<String> code =
        Arbitraries.of(NEIGHBOURS).list().ofMaxSize(4).map(parts -> String.join("", parts));
    return Combinators.combine(
            Arbitraries.of("", BYTE_ORDER_MARK),
            code,
            Arbitraries.of(LOOPS),
            code,
            Arbitraries.of("\n", "\r\n", "\r"))
        .as(RoundTripTest::sample);
  }

  private static Sample sample(String mark, String before, String loop, String after, String end) {
    String head = mark + before.replace("\n", end);
    String upToEnd = head + loop.replace("\n", end);
    return new Sample(
        upToEnd + after.replace("\n", end), new Range(head.length(), upToEnd.length()));
  }

  private static String strip(String text) throws EditedException {
    return new String(Stripped.of(sourceOf(text)).source().bytes(), ISO_8859_1);
  }

  private static SourceText sourceOf(String text) {
    return new SourceText(text.getBytes(ISO_8859_1));
  }
}
