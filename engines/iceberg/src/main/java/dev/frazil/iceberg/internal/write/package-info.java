/** Feeds batches to Iceberg's writers, whose bytes go out through the IO runtime. */
@NullMarked
package dev.frazil.iceberg.internal.write;

import org.jspecify.annotations.NullMarked;
