/** Routes rows to writers. */
@NullMarked
package dev.frazil.flink.sink.internal.shuffle;

import org.jspecify.annotations.NullMarked;
