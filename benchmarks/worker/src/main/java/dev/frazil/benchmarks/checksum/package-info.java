/** A checksum of rows that is cheap to take and ignores their order. */
@NullMarked
package dev.frazil.benchmarks.checksum;

import org.jspecify.annotations.NullMarked;
