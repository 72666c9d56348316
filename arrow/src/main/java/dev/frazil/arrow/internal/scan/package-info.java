/** Turns a table's tasks into Arrow batches, on one thread or several. */
@NullMarked
package dev.frazil.arrow.internal.scan;

import org.jspecify.annotations.NullMarked;
