/** The program behind {@code bin/sql}. */
@NullMarked
package dev.frazil.shell.internal;

import org.jspecify.annotations.NullMarked;
