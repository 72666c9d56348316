/** Frazil's enumerator with no job around it. */
@NullMarked
package dev.frazil.benchmarks.driver.planning;

import org.jspecify.annotations.NullMarked;
