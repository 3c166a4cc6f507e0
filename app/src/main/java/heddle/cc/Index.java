package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Iterables;
import heddle.api.ProjectException;
import heddle.files.RealPath;
import heddle.files.Replacement;
import heddle.project.Database;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The project pass: which source of a build defines which function.
 *
 * <p>The first call that needs it analyses every source, and the build's own calls then find those
 * results in the cache. Later calls read again only the sources whose files have a new date. The
 * index only says where to look: {@link Callees} reads what it finds there afresh.
 */
final class Index {
  private static final String UNREAD = "unread";
  private static final int FIELDS = 4;
  private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");

  /**
   * One way in which the build compiles a source.
   *
   * @param known whether {@code defined} is; it isn't if Heddle can't read the source
   * @param stamp the dates and sizes of {@code files}, which are the source and the user's headers
   */
  record Row(
      Path directory,
      Path source,
      List<String> command,
      boolean known,
      List<String> defined,
      List<String> files,
      String stamp) {

    static Row unread(Path directory, Path source, List<String> command) {
      return new Row(directory, source, command, false, List.of(), List.of(), UNREAD);
    }

    Optional<Probe> probe() throws IOException {
      Call call = Call.of(Request.withoutHeddle(command), directory);
      for (Call.Argument each : call.all(Call.Role.SOURCE)) {
        if (RealPath.ofDirectoryEntry(directory.resolve(each.first())).equals(source)) {
          try {
            return Optional.of(Probe.of(call, each, List.of()));
          } catch (Refusal | Compiler.MissingException e) {
            return Optional.empty();
          }
        }
      }
      return Optional.empty();
    }
  }

  private final Findings findings;
  private final Map<String, String> stamps = new ConcurrentHashMap<>();
  private List<Row> rows = List.of();

  private Index(Findings findings) {
    this.findings = findings;
  }

  /** The index of the sources that one call compiles and links. */
  static Index of(Call call, Findings findings) throws IOException, ProjectException {
    List<String> command = new ArrayList<>(call.compiler().words());
    command.addAll(call.original());
    Index index = new Index(findings);
    Path here = call.compiler().directory();
    index.refresh(
        call.all(Call.Role.SOURCE).stream()
            .filter(source -> source.isAnnotatable(here))
            .map(source -> RealPath.ofDirectoryEntry(here.resolve(source.first())))
            .map(source -> Row.unread(here, source, command))
            .toList());
    return index;
  }

  /** The index of a {@code compile_commands.json}. Of several processes, one updates it. */
  static Index of(Path database, Findings findings) throws IOException, ProjectException {
    String key =
        new Key()
            .add(List.of(findings.heddle(), database.toString()))
            .add(findings.configuration().digestFor(database))
            .finish();
    Path place = findings.cache().workplace(key);
    Path file = place.resolve("index");
    Index index = new Index(findings);
    try (FileChannel lock =
        FileChannel.open(
            place.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      lock.lock();
      List<String> version = List.of(new Key().contents(database).finish());
      List<List<String>> table = tableIn(file);
      List<Row> stored = rowsOf(table);
      boolean current = !table.isEmpty() && table.get(0).equals(version);
      index.refresh(current ? stored : rowsOf(database, stored));
      if (!current || !index.rows.equals(stored)) {
        Replacement.write(file, index.bytes(version));
      }
    }
    return index;
  }

  private static List<List<String>> tableIn(Path file) {
    try {
      return Table.read(Files.readAllBytes(file));
    } catch (IOException missingOrDamaged) {
      return List.of();
    }
  }

  private static List<Row> rowsOf(Path database, List<Row> stored) throws ProjectException {
    Map<Row, Row> known = new HashMap<>();
    stored.forEach(row -> known.put(Row.unread(row.directory(), row.source(), row.command()), row));
    return Database.entriesOf(database).stream()
        .map(call -> Row.unread(call.directory(), call.source(), call.words()))
        .map(row -> known.getOrDefault(row, row))
        .toList();
  }

  private static List<Row> rowsOf(List<List<String>> table) {
    List<Row> rows = new ArrayList<>();
    for (int at = 1; at + FIELDS <= table.size(); at += FIELDS) {
      List<String> head = table.get(at);
      rows.add(
          new Row(
              Path.of(head.get(0)),
              Path.of(head.get(1)),
              table.get(at + 1),
              Boolean.parseBoolean(head.get(2)),
              table.get(at + 2),
              table.get(at + 3),
              head.get(3)));
    }
    return rows;
  }

  private byte[] bytes(List<String> version) throws IOException {
    List<List<String>> table = new ArrayList<>(List.of(version));
    for (Row row : rows) {
      List<String> head =
          List.of(
              row.directory().toString(),
              row.source().toString(),
              String.valueOf(row.known()),
              row.stamp());
      table.addAll(List.of(head, row.command(), row.defined(), row.files()));
    }
    return Table.write(table);
  }

  private void refresh(List<Row> old) throws IOException, ProjectException {
    List<Row> stale =
        old.stream().filter(row -> !row.stamp().equals(stampOf(row.files()))).toList();
    Map<Row, Row> fresh = new HashMap<>();
    Iterator<Row> results = Tasks.map(stale, this::read).iterator();
    stale.forEach(row -> fresh.put(row, results.next()));
    rows = old.stream().map(row -> fresh.getOrDefault(row, row)).toList();
  }

  private Row read(Row row) throws IOException, ProjectException {
    Optional<Probe> probe = row.probe();
    if (probe.isEmpty()) {
      // The build may have yet to generate it, or a header.
      return Row.unread(row.directory(), row.source(), row.command());
    }
    List<String> files = new ArrayList<>();
    probe.get().files(false).forEach(file -> files.add(file.toString()));
    findings
        .configuration()
        .fileFor(row.source())
        .ifPresent(file -> files.add(RealPath.of(file).toString()));
    String stamp = stampOf(files);
    Finding finding = findings.analysed(probe.get()).finding();
    return new Row(
        row.directory(),
        row.source(),
        row.command(),
        finding.wasAnalysed(),
        finding.defined(),
        files,
        stamp);
  }

  private String stampOf(List<String> files) {
    Key key = new Key();
    files.forEach(
        file -> key.add(stamps.computeIfAbsent(file, name -> Key.stampOf(Path.of(name)))));
    return key.finish();
  }

  /** The rows of the one source that defines a function; none if there may be several. */
  List<Row> definersOf(String name) throws IOException {
    List<Path> sources =
        rows.stream()
            .filter(row -> row.defined().contains(name))
            .map(Row::source)
            .distinct()
            .toList();
    if (sources.size() != 1) {
      return List.of();
    }
    // The linker's --wrap sends calls there.
    String wrapper = "__wrap_" + name;
    for (Row row : rows) {
      if (row.known()
          ? row.defined().contains(wrapper)
          : mayDefine(row.source(), name) || mayDefine(row.source(), wrapper)) {
        return List.of();
      }
    }
    return rows.stream().filter(row -> row.source().equals(sources.get(0))).toList();
  }

  /** Whether a source that Heddle can't read has the name, or any part of a mangled one. */
  private static boolean mayDefine(Path source, String name) throws IOException {
    Set<String> parts = new HashSet<>(Set.of(name));
    for (Matcher length = LENGTH.matcher(name); name.startsWith("_Z") && length.find(); ) {
      int end = Math.min(name.length(), length.end() + Integer.parseInt(length.group()));
      parts.add(name.substring(length.end(), end));
      length.region(end, name.length());
    }
    return Files.isRegularFile(source)
        && Iterables.any(
            Preprocessed.wordsOf(Files.readString(source, ISO_8859_1)), parts::contains);
  }
}
