/** Lookup joins: a table's rows by key, from a bounded cache that follows new snapshots. */
@NullMarked
package dev.frazil.flink.source.internal.lookup;

import org.jspecify.annotations.NullMarked;
