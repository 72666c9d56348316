/** Plans the sink and wires its operators together. */
@NullMarked
package dev.frazil.flink.sink.internal;

import org.jspecify.annotations.NullMarked;
