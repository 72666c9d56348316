/** A read-only engine for flat columns, on Flink's own Parquet column readers. */
@NullMarked
package dev.frazil.flinkparquet.internal;

import org.jspecify.annotations.NullMarked;
