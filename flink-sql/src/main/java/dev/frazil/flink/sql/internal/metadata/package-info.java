/** Read-only tables that derive from a stored one: its metadata tables, and its past. */
@NullMarked
package dev.frazil.flink.sql.internal.metadata;

import org.jspecify.annotations.NullMarked;
