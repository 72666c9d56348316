/** What a source reads, as fixed when the job is built. */
@NullMarked
package dev.frazil.flink.source.internal.scan;

import org.jspecify.annotations.NullMarked;
