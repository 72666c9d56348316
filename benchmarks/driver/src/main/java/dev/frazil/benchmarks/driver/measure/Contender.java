package dev.frazil.benchmarks.driver.measure;

import dev.frazil.benchmarks.driver.workers.Side;

/**
 * One line of a report: a job, which checks its own result, and the side that runs it.
 *
 * @param warmUp runs the same code as the job, without its waiting
 */
public record Contender(String name, Side side, Job job, Runnable warmUp) {
  public Contender(String name, Side side, Job job) {
    this(name, side, job, job::run);
  }

  /** Adds a figure that was measured once, outside the rounds. */
  public Contender with(String unit, double value) {
    return new Contender(name, side, () -> job.run().with(unit, value), warmUp);
  }

  /** Has a worker do something once. */
  public interface Job {
    Sample run();
  }
}
