/** Rows as reusable heap arrays, one set per column. */
@NullMarked
package dev.frazil.engine.batch;

import org.jspecify.annotations.NullMarked;
