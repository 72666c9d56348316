/** Starting the JVMs that are timed, and talking to them. */
@NullMarked
package dev.frazil.benchmarks.driver.workers;

import org.jspecify.annotations.NullMarked;
