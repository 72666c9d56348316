/** Programs to copy from. */
@NullMarked
package dev.frazil.examples;

import org.jspecify.annotations.NullMarked;
