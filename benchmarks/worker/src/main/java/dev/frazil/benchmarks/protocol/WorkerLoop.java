package dev.frazil.benchmarks.protocol;

import java.io.EOFException;
import java.io.File;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.Callable;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** The main loop of a worker: requests come on standard input, and replies go to its output. */
public final class WorkerLoop {
  private static final Duration SAMPLE_PERIOD = Duration.ofMillis(5);
  private static final Duration QUIET_WINDOW = Duration.ofMillis(80);
  private static final Duration QUIET_CPU = Duration.ofMillis(10);
  private static final int MAX_BUSY_WINDOWS = 25;

  private WorkerLoop() {}

  /** Serves the driver until it leaves or a command fails, then ends the JVM. */
  @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is the worker's log.
  public static void serve(Callable<Commands> start) {
    ProcessHandle.current()
        .parent()
        .ifPresent(driver -> driver.onExit().thenRun(() -> System.exit(1)));
    try {
      ObjectOutputStream replies = new ObjectOutputStream(System.out);
      replies.flush();
      System.setOut(System.err);
      ObjectInputStream requests = new ObjectInputStream(System.in);
      Commands commands = start.call();
      while (true) {
        Request request = (Request) requests.readObject();
        Reply reply = answer(request, commands);
        if (request.quietAfter()) {
          awaitQuiet();
        }
        replies.writeObject(reply);
        replies.flush();
      }
    } catch (EOFException driverIsDone) {
      System.exit(0);
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private static Reply answer(Request request, Commands commands) throws Exception {
    if (request.watchHeap()) {
      return new Reply(
          0, 0, 0, 0, Heap.peakLiveBytes(commands, request.command()), commands.outcome());
    }
    File file = request.recording();
    if (file == null) {
      return time(request.command(), commands);
    }
    try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
      recording.enable("jdk.ExecutionSample").withPeriod(SAMPLE_PERIOD);
      recording.enable("jdk.NativeMethodSample").withPeriod(SAMPLE_PERIOD);
      recording.start();
      awaitQuiet();
      Reply reply = time(request.command(), commands);
      recording.stop();
      recording.dump(file.toPath());
      return reply;
    }
  }

  private static Reply time(String command, Commands commands) throws Exception {
    long allocatedBefore = Heap.allocatedBytes();
    Duration cpuBefore = cpuTime();
    long compileMillisBefore = compileMillis();
    long start = System.nanoTime();
    commands.run(command);
    long wallNanos = System.nanoTime() - start;
    long cpuNanos = cpuTime().minus(cpuBefore).toNanos();
    return new Reply(
        wallNanos / 1e9,
        cpuNanos / 1e9,
        (compileMillis() - compileMillisBefore) / 1e3,
        Heap.allocatedBytes() - allocatedBefore,
        0,
        commands.outcome());
  }

  /** Lets compilation and collection end, or they would take a core from the other side's turn. */
  private static void awaitQuiet() throws InterruptedException {
    for (int i = 0; i < MAX_BUSY_WINDOWS; i++) {
      Duration before = cpuTime();
      Thread.sleep(QUIET_WINDOW.toMillis());
      if (cpuTime().minus(before).compareTo(QUIET_CPU) <= 0) {
        return;
      }
    }
  }

  private static long compileMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
