package dev.frazil.benchmarks.protocol;

import java.io.Serializable;

/**
 * What a command cost the worker's whole process, and what it did.
 *
 * @param peakHeapBytes the most live heap that was seen, or 0 if nobody asked for it
 */
public record Reply(
    double wallSeconds, double cpuSeconds, long allocatedBytes, long peakHeapBytes, Outcome outcome)
    implements Serializable {}
