/** Reads Parquet files into batches. */
@NullMarked
package dev.frazil.vectorized.internal.read;

import org.jspecify.annotations.NullMarked;
