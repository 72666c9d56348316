/** The command line of the benchmark. */
@NullMarked
package dev.frazil.benchmarks.driver;

import org.jspecify.annotations.NullMarked;
