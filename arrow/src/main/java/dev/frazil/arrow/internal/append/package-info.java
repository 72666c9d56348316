/** Turns Arrow vectors into the batches that a table's writer takes. */
@NullMarked
package dev.frazil.arrow.internal.append;

import org.jspecify.annotations.NullMarked;
