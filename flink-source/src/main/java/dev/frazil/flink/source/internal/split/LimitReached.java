package dev.frazil.flink.source.internal.split;

import org.apache.flink.api.connector.source.SourceEvent;

/**
 * Withdraws a reader's requests for splits. The reader ends only once it hears that no more will
 * come, since Flink fails a task over if an event reaches it just as it ends.
 */
public record LimitReached() implements SourceEvent {}
