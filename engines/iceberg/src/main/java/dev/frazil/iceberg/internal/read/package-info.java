/** Turns the records of Iceberg's readers into batches. */
@NullMarked
package dev.frazil.iceberg.internal.read;

import org.jspecify.annotations.NullMarked;
