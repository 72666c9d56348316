/** Loading Iceberg's catalogs so that their tables are bound to a runtime. */
@NullMarked
package dev.frazil.io.internal.catalog;

import org.jspecify.annotations.NullMarked;
