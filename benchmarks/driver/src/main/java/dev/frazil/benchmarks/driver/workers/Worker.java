package dev.frazil.benchmarks.driver.workers;

import dev.frazil.benchmarks.protocol.Reply;
import dev.frazil.benchmarks.protocol.Request;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A JVM that runs and times one command after another. */
public final class Worker implements AutoCloseable {
  /** The same for every side. */
  private static final List<String> JVM_FLAGS =
      List.of(
          "-XX:+UseG1GC",
          // Otherwise a side that allocates little meets untouched pages in its timed runs.
          "-XX:+AlwaysPreTouch",
          // Lets a profile name the inlined method rather than the next safepoint.
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints",
          // Standard output carries the replies.
          "-XX:+DisplayVMOutputToStderr",
          "-Xlog:disable",
          "-Xlog:all=warning:stderr",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED");

  private static final long PATIENCE_MINUTES = 5;

  /** What a JVM runs. */
  public record Program(
      Class<?> main, String classPath, int heapGigabytes, List<String> arguments) {}

  /** How long all commands so far took, and how long the JIT compilers were busy in them. */
  public record Work(double seconds, double compileSeconds) {}

  private final String name;
  private final Path log;
  private final Process process;
  private final ObjectOutputStream requests;
  private final ObjectInputStream replies;
  private @Nullable File recording;
  private boolean watchHeap;
  private boolean takesTurns;
  private Work work = new Work(0, 0);

  /** Starts the JVM, which keeps its log and its temporary files in the given places. */
  public Worker(String name, Program program, Path log, Path temporary) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xms" + program.heapGigabytes() + "g");
    command.add("-Xmx" + program.heapGigabytes() + "g");
    command.addAll(JVM_FLAGS);
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(temporary));
    command.addAll(List.of("-cp", program.classPath(), program.main().getName()));
    command.addAll(program.arguments());
    this.name = name;
    this.log = log;
    this.process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    try {
      this.replies = new ObjectInputStream(process.getInputStream());
    } catch (IOException e) {
      throw new IllegalStateException("Cannot start the worker " + name + ". See " + log, e);
    }
    this.requests = new ObjectOutputStream(process.getOutputStream());
  }

  public String name() {
    return name;
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  public Work work() {
    return work;
  }

  /** Has the flight recorder follow the next command. */
  public void recordNext(Path file) {
    recording = file.toFile();
  }

  /** Has the reply to the next command give the peak of the live heap, and no times. */
  public void watchHeapNext() {
    watchHeap = true;
  }

  /** From now on the JVM falls quiet after each command, since the next one may be timed. */
  public void takeTurns() {
    takesTurns = true;
  }

  /** Runs a command that only sets the stage: a recording waits for the next. */
  public void prepare(String command) {
    send(new Request(command, null, false, takesTurns));
  }

  public Reply run(String command) {
    Request request = new Request(command, recording, watchHeap, takesTurns);
    recording = null;
    watchHeap = false;
    return send(request);
  }

  /** A worker that does not answer within minutes is ended. */
  private Reply send(Request request) {
    CompletableFuture<Void> answered = new CompletableFuture<>();
    answered
        .orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES)
        .exceptionally(
            timeout -> {
              close();
              return null;
            });
    try {
      requests.writeObject(request);
      requests.flush();
      Reply reply = (Reply) replies.readObject();
      work =
          new Work(
              work.seconds() + reply.wallSeconds(), work.compileSeconds() + reply.compileSeconds());
      return reply;
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("The worker " + name + " failed or hung. See " + log, e);
    } finally {
      answered.complete(null);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
