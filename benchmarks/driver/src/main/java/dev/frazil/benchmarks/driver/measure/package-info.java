/** Warming up, taking turns, and the arithmetic of the report. */
@NullMarked
package dev.frazil.benchmarks.driver.measure;

import org.jspecify.annotations.NullMarked;
