/** Iceberg's expressions evaluated over batches and partitions, exactly as its Evaluator would. */
@NullMarked
package dev.frazil.engine.internal.filter;

import org.jspecify.annotations.NullMarked;
