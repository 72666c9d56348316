package dev.frazil.benchmarks.driver.workers;

import dev.frazil.benchmarks.protocol.Reply;

/** A worker, set up for one kind of job. */
public interface Side {
  Worker worker();

  /** Runs a job of that kind with nothing to do. Its time is taken off all the others. */
  Reply emptyJob();

  /** Tells whether it needs more than one job to warm up. */
  default boolean compilesAsItRuns() {
    return true;
  }
}
