package dev.frazil.flink.sink.internal.commit;

import java.util.UUID;

/**
 * Names one commit. A run is one start of the pre-commit operator, and its commits land in order.
 *
 * @param timeMillis when the commit was made ready; it never goes back within a run
 */
public record CommitId(UUID run, long checkpoint, long timeMillis) {
  /** The checkpoint of the only commit of a job that takes no checkpoints. */
  public static final long END_OF_INPUT = Long.MAX_VALUE;

  @Override
  public String toString() {
    return (checkpoint == END_OF_INPUT ? "the end of input" : "checkpoint " + checkpoint)
        + " of run "
        + run;
  }
}
