package dev.frazil.benchmarks.protocol;

/** What one kind of worker can do. */
public interface Commands {
  /** Runs the command to its end. This call is timed. */
  void run(String command) throws Exception;

  /** Describes the last command. This call is not timed. */
  Outcome outcome() throws Exception;
}
