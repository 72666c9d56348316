/** Every option, declared once, and how a value is found. */
@NullMarked
package dev.frazil.flink.internal.options;

import org.jspecify.annotations.NullMarked;
