/** The table sink. */
@NullMarked
package dev.frazil.flink.sql.internal.sink;

import org.jspecify.annotations.NullMarked;
