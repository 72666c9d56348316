/** Iceberg catalogs for tests: SQLite in a folder, and a REST server with faults. */
@NullMarked
package dev.frazil.testing.catalog;

import org.jspecify.annotations.NullMarked;
