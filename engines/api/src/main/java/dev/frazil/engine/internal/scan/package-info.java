/** Iceberg's rules for reading, applied once for all engines. */
@NullMarked
package dev.frazil.engine.internal.scan;

import org.jspecify.annotations.NullMarked;
