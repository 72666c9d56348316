package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.SplitOrder;
import java.util.HashMap;
import java.util.Map;

/**
 * Holds splits back until it is their turn, and knows the frontier: the rank below which no split
 * will be handed out any more.
 */
final class SplitGate {
  private final SplitOrder order;
  private final SplitQueue queue;
  private final Map<Integer, Long> told = new HashMap<>();
  private long frontier = SplitOrder.UNRANKED;
  private boolean isPlanned;

  SplitGate(SplitOrder order, SplitQueue queue) {
    this.order = order;
    this.queue = queue;
  }

  /**
   * Moves on if it can.
   *
   * @param allIdle whether every reader has emitted all that it was given
   * @param planningRests whether no more splits will be planned for now
   * @param plannedStep the step of the splits that will be planned next
   */
  void update(boolean allIdle, boolean planningRests, long plannedStep) {
    isPlanned = planningRests;
    if (order == SplitOrder.COMMIT && allIdle) {
      frontier = queue.size() == 0 ? plannedStep : queue.firstRank();
    }
  }

  /** Returns how many splits may be taken now. */
  long available() {
    return switch (order) {
      case PLANNED -> queue.size();
      // A later snapshot of a backlog may hold earlier times.
      case EVENT_TIME -> isPlanned ? queue.size() : 0;
      case COMMIT -> queue.countAt(frontier);
    };
  }

  ScanSplit take(int subtask) {
    ScanSplit split = queue.take();
    frontier = order.rank(split);
    told.merge(subtask, frontier, Math::max);
    return split;
  }

  /** Forgets what no longer holds once a reader starts over from a checkpoint. */
  void reset(int subtask) {
    told.remove(subtask);
    frontier = SplitOrder.UNRANKED;
  }

  long frontier() {
    return frontier;
  }

  /** Returns whether a reader has yet to hear of the frontier, and notes that it now does. */
  boolean isNewsTo(int subtask) {
    if (told.getOrDefault(subtask, SplitOrder.UNRANKED) >= frontier) {
      return false;
    }
    told.put(subtask, frontier);
    return true;
  }
}
