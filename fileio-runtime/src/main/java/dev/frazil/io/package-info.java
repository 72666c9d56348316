/** Asynchronous storage access, bound into Iceberg's FileIO. */
@NullMarked
package dev.frazil.io;

import org.jspecify.annotations.NullMarked;
