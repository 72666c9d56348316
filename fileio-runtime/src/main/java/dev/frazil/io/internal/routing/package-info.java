/** The adapter that moves a FileIO's calls onto the io threads. */
@NullMarked
package dev.frazil.io.internal.routing;

import org.jspecify.annotations.NullMarked;
