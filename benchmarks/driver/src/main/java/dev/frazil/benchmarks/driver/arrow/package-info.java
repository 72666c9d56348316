/**
 * The worker that scans a table as Arrow batches, on the driver's class path and with no Flink job.
 */
@NullMarked
package dev.frazil.benchmarks.driver.arrow;

import org.jspecify.annotations.NullMarked;
