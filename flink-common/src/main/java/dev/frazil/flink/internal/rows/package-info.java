/** Flink's rows over batches, and back. The only users of Flink's binary classes. */
@NullMarked
package dev.frazil.flink.internal.rows;

import org.jspecify.annotations.NullMarked;
