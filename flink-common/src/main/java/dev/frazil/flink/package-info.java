/** How DataStream programs name catalogs and tables. */
@NullMarked
package dev.frazil.flink;

import org.jspecify.annotations.NullMarked;
