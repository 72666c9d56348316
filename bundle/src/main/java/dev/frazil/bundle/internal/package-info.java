/** What the bundle changes in the libraries that it holds. */
@NullMarked
package dev.frazil.bundle.internal;

import org.jspecify.annotations.NullMarked;
