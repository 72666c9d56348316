/** Keeps an Iceberg table fast, as a job of its own. */
@NullMarked
package dev.frazil.flink.maintenance;

import org.jspecify.annotations.NullMarked;
