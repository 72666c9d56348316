package dev.frazil.benchmarks.protocol;

import java.io.Serializable;

/**
 * What a command cost the worker's whole process, and what it did.
 *
 * @param compileSeconds how long the JIT compilers were busy meanwhile
 * @param peakHeapBytes the most live heap that was seen, or 0 if nobody asked for it
 */
public record Reply(
    double wallSeconds,
    double cpuSeconds,
    double compileSeconds,
    long allocatedBytes,
    long peakHeapBytes,
    Outcome outcome)
    implements Serializable {}
