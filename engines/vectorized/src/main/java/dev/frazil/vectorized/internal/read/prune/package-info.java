/** Rules out row groups and pages that cannot match a filter. */
@NullMarked
package dev.frazil.vectorized.internal.read.prune;

import org.jspecify.annotations.NullMarked;
