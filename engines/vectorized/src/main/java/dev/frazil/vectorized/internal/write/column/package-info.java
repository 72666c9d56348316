/** Turns one leaf column's values into a chunk of pages, with its statistics and indexes. */
@NullMarked
package dev.frazil.vectorized.internal.write.column;

import org.jspecify.annotations.NullMarked;
