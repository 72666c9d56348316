/** Turns batches into a table's files: partitions, rolling and the memory budget. */
@NullMarked
package dev.frazil.engine.internal.write;

import org.jspecify.annotations.NullMarked;
