/** Ordered file writes that overlap with encoding. */
@NullMarked
package dev.frazil.io.internal.write;

import org.jspecify.annotations.NullMarked;
