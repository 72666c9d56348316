/** A file's bytes, footer and schema, and the limits on them. */
@NullMarked
package dev.frazil.vectorized.internal.read.file;

import org.jspecify.annotations.NullMarked;
