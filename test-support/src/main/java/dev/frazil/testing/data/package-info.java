/** Seeded schemas and rows, and Iceberg's own writer and reader as the judge. */
@NullMarked
package dev.frazil.testing.data;

import org.jspecify.annotations.NullMarked;
