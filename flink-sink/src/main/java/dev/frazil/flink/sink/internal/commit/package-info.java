/** Lands each pending commit in the table exactly once. */
@NullMarked
package dev.frazil.flink.sink.internal.commit;

import org.jspecify.annotations.NullMarked;
