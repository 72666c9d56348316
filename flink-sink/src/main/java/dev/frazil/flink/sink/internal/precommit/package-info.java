/** Gathers the writers' files into one pending commit per checkpoint. */
@NullMarked
package dev.frazil.flink.sink.internal.precommit;

import org.jspecify.annotations.NullMarked;
