/** Parquet's encodings, and the step from its types to Iceberg's. */
@NullMarked
package dev.frazil.vectorized.internal.read.decode;

import org.jspecify.annotations.NullMarked;
