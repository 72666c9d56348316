/** What all engines and their callers share. Not public API. */
@NullMarked
package dev.frazil.engine.internal;

import org.jspecify.annotations.NullMarked;
