/** Atomic {@code CREATE TABLE AS} and {@code REPLACE TABLE AS}. */
@NullMarked
package dev.frazil.flink.sql.internal.staging;

import org.jspecify.annotations.NullMarked;
