package dev.frazil.flink.source.internal.split;

import org.apache.flink.api.connector.source.SourceEvent;

/** Tells a reader that has no split that none of a lower rank will come. */
public record Frontier(long rank) implements SourceEvent {}
