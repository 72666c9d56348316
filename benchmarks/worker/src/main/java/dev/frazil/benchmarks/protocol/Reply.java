package dev.frazil.benchmarks.protocol;

import java.io.Serializable;

/** What a command cost, with the CPU time of the worker's whole process, and what it did. */
public record Reply(double wallSeconds, double cpuSeconds, Outcome outcome)
    implements Serializable {}
