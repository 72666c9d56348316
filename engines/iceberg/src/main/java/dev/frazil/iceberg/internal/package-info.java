/** The reference and fallback engine, on Iceberg's own readers and writers of generic records. */
@NullMarked
package dev.frazil.iceberg.internal;

import org.jspecify.annotations.NullMarked;
