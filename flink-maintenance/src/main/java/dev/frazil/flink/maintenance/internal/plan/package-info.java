/** What maintenance does and when, as fixed when the job is built. */
@NullMarked
package dev.frazil.flink.maintenance.internal.plan;

import org.jspecify.annotations.NullMarked;
