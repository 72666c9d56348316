package dev.frazil.benchmarks.protocol;

import java.io.File;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Asks a worker to run one command.
 *
 * @param recording where to put a flight recording of the command, if one is wanted
 * @param watchHeap whether to find the peak of the live heap, which makes the times worthless
 * @param quietAfter whether the reply waits until the JVM has fallen quiet
 */
public record Request(
    String command, @Nullable File recording, boolean watchHeap, boolean quietAfter)
    implements Serializable {}
