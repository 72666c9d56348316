/** Matches fields to a file's columns, and fills their vectors. */
@NullMarked
package dev.frazil.vectorized.internal.read.column;

import org.jspecify.annotations.NullMarked;
