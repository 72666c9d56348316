/** Hands splits to readers, and keeps the state of planning. */
@NullMarked
package dev.frazil.flink.source.internal.enumerator;

import org.jspecify.annotations.NullMarked;
