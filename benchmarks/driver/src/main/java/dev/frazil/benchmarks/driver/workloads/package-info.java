/** What is measured. A new workload is one class here and a line in Workloads. */
@NullMarked
package dev.frazil.benchmarks.driver.workloads;

import org.jspecify.annotations.NullMarked;
