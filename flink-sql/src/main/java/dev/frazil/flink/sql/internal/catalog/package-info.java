/** An Iceberg catalog as a Flink catalog: databases, tables and their definitions. */
@NullMarked
package dev.frazil.flink.sql.internal.catalog;

import org.jspecify.annotations.NullMarked;
