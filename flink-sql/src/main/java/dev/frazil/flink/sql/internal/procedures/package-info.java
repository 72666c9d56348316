/** The procedures of CALL, under the names and arguments of Iceberg's Spark procedures. */
@NullMarked
package dev.frazil.flink.sql.internal.procedures;

import org.jspecify.annotations.NullMarked;
