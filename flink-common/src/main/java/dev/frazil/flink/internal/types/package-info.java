/** The mapping between Flink's and Iceberg's types. */
@NullMarked
package dev.frazil.flink.internal.types;

import org.jspecify.annotations.NullMarked;
