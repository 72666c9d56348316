/** Flink's filters as Iceberg expressions. */
@NullMarked
package dev.frazil.flink.internal.filters;

import org.jspecify.annotations.NullMarked;
