/** Turns a column chunk's bytes into checked, decompressed pages. */
@NullMarked
package dev.frazil.vectorized.internal.read.page;

import org.jspecify.annotations.NullMarked;
