/** The table that a sink writes to, as its tasks see it. */
@NullMarked
package dev.frazil.flink.sink.internal.table;

import org.jspecify.annotations.NullMarked;
