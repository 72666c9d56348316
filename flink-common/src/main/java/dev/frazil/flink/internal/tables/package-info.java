/** Opens tables inside a job, bound to an IO runtime. */
@NullMarked
package dev.frazil.flink.internal.tables;

import org.jspecify.annotations.NullMarked;
