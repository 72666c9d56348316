/** Splits, and their stored form. */
@NullMarked
package dev.frazil.flink.source.internal.split;

import org.jspecify.annotations.NullMarked;
