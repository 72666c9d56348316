/** Compaction: planning, rewriting and committing. */
@NullMarked
package dev.frazil.flink.maintenance.internal.rewrite;

import org.jspecify.annotations.NullMarked;
