/** Writes a DataStream to an Iceberg table. */
@NullMarked
package dev.frazil.flink.sink;

import org.jspecify.annotations.NullMarked;
