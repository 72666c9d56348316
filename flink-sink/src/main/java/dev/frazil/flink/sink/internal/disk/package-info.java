/** Room on a task's local disk, for what may exceed the heap. */
@NullMarked
package dev.frazil.flink.sink.internal.disk;

import org.jspecify.annotations.NullMarked;
