/**
 * DELETE and UPDATE: the writer of row positions, the checks against other commits, and the commit.
 */
@NullMarked
package dev.frazil.flink.sink.internal.change;

import org.jspecify.annotations.NullMarked;
