/** The operators that run maintenance beside a job, off its task threads. */
@NullMarked
package dev.frazil.flink.maintenance.internal.flow;

import org.jspecify.annotations.NullMarked;
