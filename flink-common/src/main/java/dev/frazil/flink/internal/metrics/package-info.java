/** Flink metrics that the source and the sink share. */
@NullMarked
package dev.frazil.flink.internal.metrics;

import org.jspecify.annotations.NullMarked;
