/** Reads Iceberg tables in DataStream programs. */
@NullMarked
package dev.frazil.flink.source;

import org.jspecify.annotations.NullMarked;
