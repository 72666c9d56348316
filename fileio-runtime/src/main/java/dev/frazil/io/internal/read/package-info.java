/** Range reads: coalescing, prefetching within a budget, and stragglers. */
@NullMarked
package dev.frazil.io.internal.read;

import org.jspecify.annotations.NullMarked;
