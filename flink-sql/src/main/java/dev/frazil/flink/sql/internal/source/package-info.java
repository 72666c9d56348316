/** The table source and what the planner pushes into it. */
@NullMarked
package dev.frazil.flink.sql.internal.source;

import org.jspecify.annotations.NullMarked;
