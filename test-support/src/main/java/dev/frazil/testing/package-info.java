/** What the tests of several modules share. */
@NullMarked
package dev.frazil.testing;

import org.jspecify.annotations.NullMarked;
