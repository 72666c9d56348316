/** How the driver has a worker JVM run and time one job. */
@NullMarked
package dev.frazil.benchmarks.protocol;

import org.jspecify.annotations.NullMarked;
