package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.data.Lineitem;
import dev.frazil.benchmarks.driver.measure.Contest;
import java.io.IOException;

/** Something to measure. */
public interface Workload {
  default long defaultRows() {
    return Lineitem.ROWS_AT_SCALE_ONE;
  }

  /** Returns how many rounds it takes for each one asked for, and allowances likewise. */
  default int roundsFactor() {
    return 1;
  }

  /** Returns how many times the usual warm-up it needs. */
  default int warmUpFactor() {
    return 1;
  }

  /** Makes the tables and starts the workers. None of this is timed. */
  Contest prepare(Bench bench, long rows) throws IOException;
}
