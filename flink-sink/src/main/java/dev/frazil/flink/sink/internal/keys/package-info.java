/** Keys: their encoding, their routing, and the index from a key to its rows. */
@NullMarked
package dev.frazil.flink.sink.internal.keys;

import org.jspecify.annotations.NullMarked;
