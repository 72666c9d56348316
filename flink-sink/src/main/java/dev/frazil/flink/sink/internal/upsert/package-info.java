/** Keyed writes. Writers say where they believe old rows are, and the committer makes sure. */
@NullMarked
package dev.frazil.flink.sink.internal.upsert;

import org.jspecify.annotations.NullMarked;
