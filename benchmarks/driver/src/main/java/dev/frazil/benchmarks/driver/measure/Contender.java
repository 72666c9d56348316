package dev.frazil.benchmarks.driver.measure;

import dev.frazil.benchmarks.driver.workers.Side;
import java.util.function.Supplier;

/**
 * One line of a report: a job, which checks its own result, and the side that runs it.
 *
 * @param warmUp runs the same code as the job, without its waiting
 */
public record Contender(String name, Side side, Supplier<Sample> job, Runnable warmUp) {
  public Contender(String name, Side side, Supplier<Sample> job) {
    this(name, side, job, job::get);
  }
}
