/** Programs that the tests run in child JVMs, beside Flink and the built jar alone. */
@NullMarked
package dev.frazil.e2e.child;

import org.jspecify.annotations.NullMarked;
