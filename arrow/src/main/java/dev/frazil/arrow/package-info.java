/** Scans and appends to Iceberg tables from plain Java, as Arrow batches. */
@NullMarked
package dev.frazil.arrow;

import org.jspecify.annotations.NullMarked;
