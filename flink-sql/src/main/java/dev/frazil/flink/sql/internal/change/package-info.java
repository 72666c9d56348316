/** DELETE, UPDATE and TRUNCATE, as Flink plans them. */
@NullMarked
package dev.frazil.flink.sql.internal.change;

import org.jspecify.annotations.NullMarked;
