/** HDFS inside the test's JVM. */
@NullMarked
package dev.frazil.testing.hdfs;

import org.jspecify.annotations.NullMarked;
