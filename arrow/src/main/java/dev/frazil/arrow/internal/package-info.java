/** What Arrow scans and appends share. */
@NullMarked
package dev.frazil.arrow.internal;

import org.jspecify.annotations.NullMarked;
