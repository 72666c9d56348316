/** Turns the rows that snapshots add and remove into each key's net changes, in commit order. */
@NullMarked
package dev.frazil.flink.source.internal.changelog;

import org.jspecify.annotations.NullMarked;
