/** Writes Parquet files: the schema, row groups, the footer and Iceberg's metrics. */
@NullMarked
package dev.frazil.vectorized.internal.write;

import org.jspecify.annotations.NullMarked;
