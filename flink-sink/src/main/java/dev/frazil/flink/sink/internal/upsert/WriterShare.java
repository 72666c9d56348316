package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.keys.KeyRouting;
import java.util.stream.IntStream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Which of the keys a writer is sent. */
public final class WriterShare {
  private final int subtask;
  private final byte[] ownsCode = new byte[KeyRouting.CODES];

  public WriterShare(int subtask, int writers, int keyGroups) {
    this.subtask = subtask;
    for (int code = 0; code < ownsCode.length; code++) {
      if (KeyGroupRangeAssignment.assignKeyToParallelOperator(code, keyGroups, writers)
          == subtask) {
        ownsCode[code] = 1;
      }
    }
  }

  int subtask() {
    return subtask;
  }

  /** Returns the part of all routing codes that is the writer's. */
  double fraction() {
    return IntStream.range(0, ownsCode.length).map(this::count).average().orElseThrow();
  }

  /** Returns 1 if rows with this routing code come to the writer, and else 0. */
  int count(int code) {
    return ownsCode[code];
  }
}
