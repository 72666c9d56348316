/** The tables that are measured, written by Iceberg's own writer. */
@NullMarked
package dev.frazil.benchmarks.driver.data;

import org.jspecify.annotations.NullMarked;
