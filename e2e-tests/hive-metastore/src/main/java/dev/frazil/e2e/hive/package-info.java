/** A Hive metastore for tests. */
@NullMarked
package dev.frazil.e2e.hive;

import org.jspecify.annotations.NullMarked;
