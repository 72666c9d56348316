package dev.frazil.flink.sink.internal.upsert;

import java.util.Arrays;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Which of the keys a writer is sent. */
public final class WriterShare {
  private final int subtask;
  private final byte[] ownsGroup;

  public WriterShare(int subtask, int writers, int keyGroups) {
    KeyGroupRange groups =
        KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(keyGroups, writers, subtask);
    this.subtask = subtask;
    this.ownsGroup = new byte[keyGroups];
    Arrays.fill(ownsGroup, groups.getStartKeyGroup(), groups.getEndKeyGroup() + 1, (byte) 1);
  }

  int subtask() {
    return subtask;
  }

  /** Returns 1 if rows with this routing code come to the writer, and else 0. */
  int count(int code) {
    return ownsGroup[KeyGroupRangeAssignment.computeKeyGroupForKeyHash(code, ownsGroup.length)];
  }
}
