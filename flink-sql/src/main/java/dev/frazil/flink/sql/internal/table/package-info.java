/** What a statement needs of a table: its options, and the factory of its source and sink. */
@NullMarked
package dev.frazil.flink.sql.internal.table;

import org.jspecify.annotations.NullMarked;
