/** Decodes splits and emits their rows. */
@NullMarked
package dev.frazil.flink.source.internal.reader;

import org.jspecify.annotations.NullMarked;
