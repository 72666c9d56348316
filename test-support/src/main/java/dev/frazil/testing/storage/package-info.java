/** A local FileIO that records its calls, and that a test can slow down or break. */
@NullMarked
package dev.frazil.testing.storage;

import org.jspecify.annotations.NullMarked;
