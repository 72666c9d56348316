/** Keeps results, and makes the manual's tables and chart from them. */
@NullMarked
package dev.frazil.benchmarks.driver.publish;

import org.jspecify.annotations.NullMarked;
