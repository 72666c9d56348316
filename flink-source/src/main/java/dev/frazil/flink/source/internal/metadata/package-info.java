/** Reads Iceberg's metadata tables. */
@NullMarked
package dev.frazil.flink.source.internal.metadata;

import org.jspecify.annotations.NullMarked;
