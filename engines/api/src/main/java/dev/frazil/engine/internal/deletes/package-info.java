/** Position deletes, deletion vectors and equality deletes, applied to a batch's selection. */
@NullMarked
package dev.frazil.engine.internal.deletes;

import org.jspecify.annotations.NullMarked;
