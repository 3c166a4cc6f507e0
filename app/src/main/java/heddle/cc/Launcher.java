package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.api.Target;
import heddle.files.Cause;
import heddle.files.RealPath;
import heddle.files.Replacement;
import heddle.llvm.Toolchain;
import heddle.report.Spelling;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Carries out one call of a compiler. Whatever goes wrong in Heddle, the user's own source is
 * compiled instead, and that decides the diagnostics and the exit status.
 */
public final class Launcher {
  /** As a shell gives for a program that isn't there. */
  private static final int NOT_FOUND = 127;

  /** What the JVM has made of bytes that it couldn't read. */
  private static final char UNDECODED = (char) 0xfffd;

  private final Configuration configuration;
  private final Path caches;
  private final Call call;
  private final Compiler compiler;
  private final PrintStream err;
  private final boolean colour;

  /** Parses the request's options, and puts them over a project's. */
  public interface Overrides {
    Options apply(Options defaults) throws ProjectException;
  }

  /**
   * Takes a request apart.
   *
   * @param colour whether a compiler that wrote to {@code err} itself would use colour
   */
  public Launcher(Request request, Overrides overrides, PrintStream err, boolean colour) {
    this(new Configuration(request, overrides), Path.of(""), Toolchain.cache(), err, colour);
  }

  Launcher(
      Configuration configuration, Path directory, Path caches, PrintStream err, boolean colour) {
    this.configuration = configuration;
    this.caches = caches;
    this.call = Call.of(configuration.request().command(), directory);
    this.compiler = call.compiler();
    this.err = err;
    this.colour = colour;
  }

  /** Gives the exit status. Throws for a bad option, argument, settings file or database. */
  public int run() throws ProjectException {
    for (String word : configuration.request().command()) {
      if (word.indexOf(UNDECODED) >= 0) {
        throw new ProjectException(
            "cannot pass on an argument that isn't in the locale's encoding: " + word);
      }
    }
    try {
      return call.makesCode() ? build() : compiler.run(call.original());
    } catch (Compiler.MissingException e) {
      say("heddle: error: " + e.getMessage());
      return NOT_FOUND;
    }
  }

  /** Whether a file has a name that a source's report may have, unlike one that joins them. */
  public static boolean isReport(Path file) {
    return Reports.NAME.matcher(String.valueOf(file.getFileName())).matches();
  }

  private int buildCodelets() throws ProjectException {
    try {
      return new CodeletBuild(configuration, call, caches, err).run();
    } catch (IOException | UncheckedIOException e) {
      throw new ProjectException(
          "cannot build codelets: " + Cause.inChainOf(e).orElse(String.valueOf(e.getMessage())));
    }
  }

  private int build() throws ProjectException {
    if (configuration.request().wantsCodelets()) {
      return buildCodelets();
    }
    List<Job> jobs = new ArrayList<>();
    for (Call.Argument source : call.all(Call.Role.SOURCE)) {
      jobs.add(plan(source));
    }
    if (jobs.isEmpty()) {
      return show(Link.run(call, call.original(), configuration.dialectFor(compiler.directory())));
    }
    boolean copies = jobs.stream().anyMatch(job -> job.finding().hasCopy());
    if (call.links() && (copies || call.linksOtherCode())) {
      return compileAndLink(jobs);
    }
    int status = 0;
    if (copies) {
      for (Job job : jobs) {
        status = Math.max(status, compile(job, call.wordsOf(Call.Role.STAGE, Call.Role.OUTPUT)));
      }
    } else {
      status = compiler.run(call.original());
      for (Job job : status == 0 ? jobs : List.<Job>of()) {
        record(job);
      }
    }
    return status;
  }

  private Job plan(Call.Argument source) throws ProjectException {
    if (!source.isAnnotatable(compiler.directory())) {
      return Job.asItIs(source, Finding.passedOver("not a file of C or C++"));
    }
    try {
      Cache cache = new Cache(caches.resolve(Cache.DIRECTORY), Cache.BYTES);
      return Job.plan(call, source, Findings.of(configuration, cache));
    } catch (Refusal e) {
      return Job.asItIs(source, Finding.refused(e.reason()));
    } catch (IOException | UncheckedIOException e) {
      // This would hit every source, and leave the whole build serial.
      Finding finding = Finding.refused(causeOf(e));
      say("heddle: warning: " + source.first() + " is " + finding.remark());
      return Job.asItIs(source, finding);
    } catch (Compiler.MissingException e) {
      throw e;
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return Job.asItIs(source, Finding.refused(Finding.INTERNAL_ERROR + e));
    }
  }

  private String causeOf(Exception failure) {
    if (failure instanceof Analysis.MachineException) {
      return String.valueOf(failure.getMessage());
    }
    return failure instanceof IOException own
        ? "cannot work in " + caches + " or in the temporary directory: " + Cause.of(own)
        : Cause.inChainOf(failure).orElseThrow();
  }

  /** The link's flag would switch on the directives of every source, so each is compiled first. */
  private int compileAndLink(List<Job> jobs) throws ProjectException {
    List<String> quiet = compiler.isClang() ? List.of("-Qunused-arguments") : List.of();
    List<String> names = new ArrayList<>();
    try (Intermediates objects = new Intermediates(call)) {
      int status = 0;
      for (Job job : jobs) {
        String object = objects.objectFor(job.source());
        names.add(object);
        List<String> stage = new ArrayList<>(quiet);
        stage.addAll(List.of("-c", "-o", object));
        status = Math.max(status, compile(job, stage));
      }
      if (status != 0) {
        return status;
      }
      List<String> arguments = call.linking(names);
      arguments.addAll(quiet);
      return show(Link.run(call, arguments, configuration.dialectFor(pathOf(jobs.get(0)))));
    } catch (IOException e) {
      say("heddle: warning: compiling without Heddle: " + Cause.inChainOf(e).orElseThrow());
      return compiler.run(call.original());
    }
  }

  /** Compiles one source by itself. {@code stage} says into what. */
  private int compile(Job job, List<String> stage) throws ProjectException {
    Optional<DependencyFile> dependencies = DependencyFile.of(call, job.source());
    Job done = job;
    if (job.finding().hasCopy()) {
      Probe probe = job.entry().orElseThrow().probe();
      Path entry = job.entry().orElseThrow().directory().orElseThrow();
      List<String> arguments = new ArrayList<>();
      if (colour) {
        arguments.add("-fdiagnostics-color=always");
      }
      arguments.addAll(Copy.flags(entry, probe, job.finding().added()));
      arguments.addAll(stage);
      arguments.addAll(job.source().as(Copy.mainFile(entry, probe)));
      Compiler.Outcome outcome = compiler.attempt(arguments);
      if (outcome.wasStopped()) {
        return outcome.status();
      }
      String trouble = outcome.succeeded() ? complete(dependencies, job) : troubleIn(outcome);
      if (trouble.isEmpty()) {
        record(job);
        return show(new Compiler.Outcome(0, Copy.restored(outcome.text(), probe)));
      }
      done = Job.asItIs(job.source(), job.finding().but(trouble));
    }
    List<String> arguments = new ArrayList<>(call.flags());
    dependencies.ifPresent(file -> arguments.addAll(file.flags()));
    arguments.addAll(stage);
    arguments.addAll(job.source().as(job.source().first()));
    int status = compiler.run(arguments);
    if (status == 0) {
      record(done);
    }
    return status;
  }

  private static String troubleIn(Compiler.Outcome outcome) {
    String text = new String(outcome.text().getBytes(ISO_8859_1), UTF_8);
    return "the compiler refuses its annotated copy: "
        + text.replaceAll("\\e\\[[0-9;]*[mK]", "")
            .lines()
            .filter(line -> line.contains("error"))
            .findFirst()
            .orElse("status " + outcome.status());
  }

  /**
   * Tells the build tool of the other files that an object relies on. Gives the trouble, if any.
   */
  private static String complete(Optional<DependencyFile> dependencies, Job job) {
    try {
      if (dependencies.isPresent() && !job.reliedOn().isEmpty()) {
        dependencies.get().add(job.reliedOn());
      }
      return "";
    } catch (IOException e) {
      return "cannot add to its dependency file: " + Cause.of(e);
    }
  }

  /** Leaves word of a source that was compiled, where the user has asked for it. */
  private void record(Job job) throws ProjectException {
    Request request = configuration.request();
    Finding finding = job.finding();
    if (request.verbose()) {
      say("heddle: " + job.source().first() + ": " + finding.remark());
    }
    for (String name : Dialect.THREAD_QUERIES) {
      if (finding.defined().contains(name)) {
        say(
            ("heddle: warning: " + job.source().first() + " defines " + name)
                + ", so parallel loops that are linked with it give wrong results;"
                + " add -fopenmp to the build, or leave that definition out");
      }
    }
    if (request.reports().isPresent() && job.source().isAnnotatable(compiler.directory())) {
      Path report = Reports.placeIn(request.reports().get(), pathOf(job));
      try {
        Files.createDirectories(request.reports().get());
        Replacement.write(report, reportOf(job));
      } catch (IOException e) {
        say("heddle: warning: cannot write " + report + ": " + Cause.of(e));
      }
    }
  }

  private byte[] reportOf(Job job) throws IOException, ProjectException {
    Optional<Path> entry = job.entry().flatMap(Entry::directory);
    if (entry.isPresent()) {
      return Files.readAllBytes(entry.get().resolve(Entry.REPORT));
    }
    Target target = configuration.optionsOf(configuration.settingsFor(pathOf(job))).target();
    return Reports.of(target, pathOf(job), job.finding());
  }

  private Path pathOf(Job job) {
    return RealPath.ofDirectoryEntry(compiler.directory().resolve(job.source().first()));
  }

  private int show(Compiler.Outcome outcome) {
    err.writeBytes(outcome.text().getBytes(ISO_8859_1));
    return outcome.status();
  }

  private void say(String line) {
    err.writeBytes((Spelling.printable(line) + "\n").getBytes(UTF_8));
  }
}
