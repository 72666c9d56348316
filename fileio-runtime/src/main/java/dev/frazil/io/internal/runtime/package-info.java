/** The threads, memory and counters of a runtime. */
@NullMarked
package dev.frazil.io.internal.runtime;

import org.jspecify.annotations.NullMarked;
