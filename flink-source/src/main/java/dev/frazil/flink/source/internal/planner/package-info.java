/** Turns snapshots into splits, a page at a time. */
@NullMarked
package dev.frazil.flink.source.internal.planner;

import org.jspecify.annotations.NullMarked;
