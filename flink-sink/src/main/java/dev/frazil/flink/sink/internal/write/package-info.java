/** Turns rows into data files. */
@NullMarked
package dev.frazil.flink.sink.internal.write;

import org.jspecify.annotations.NullMarked;
