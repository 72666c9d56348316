/** Partition specs and sort orders, as the text of table options. */
@NullMarked
package dev.frazil.flink.sql.internal.layout;

import org.jspecify.annotations.NullMarked;
