/** The worker that runs Flink SQL, with a source and sinks that cost next to nothing. */
@NullMarked
package dev.frazil.benchmarks.flink;

import org.jspecify.annotations.NullMarked;
