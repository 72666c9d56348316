/** Joins the enumerator and the readers into a Flink source. */
@NullMarked
package dev.frazil.flink.source.internal;

import org.jspecify.annotations.NullMarked;
