package dev.frazil.flink.sink.internal.upsert;

import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Which of the keys a writer is sent. */
public record WriterShare(int subtask, int writers, int keyGroups) {
  boolean owns(int code) {
    return KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(
            keyGroups, writers, KeyGroupRangeAssignment.computeKeyGroupForKeyHash(code, keyGroups))
        == subtask;
  }
}
