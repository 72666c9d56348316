/** Snapshot expiry and orphan removal. */
@NullMarked
package dev.frazil.flink.maintenance.internal.cleanup;

import org.jspecify.annotations.NullMarked;
