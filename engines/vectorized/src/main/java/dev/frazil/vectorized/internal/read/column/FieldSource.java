package dev.frazil.vectorized.internal.read.column;

/** Where a projected field's values come from. */
sealed interface FieldSource permits Constant, FieldReader {}
