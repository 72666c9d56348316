/** Storage back ends, which know nothing of the runtime. */
@NullMarked
package dev.frazil.io.internal.storage;

import org.jspecify.annotations.NullMarked;
