package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.SplitOrder;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** Keeps a reader's watermark just below the lowest rank whose rows it may still emit. */
final class ReaderWatermark {
  private final SplitOrder order;
  private final Map<String, Long> held = new HashMap<>();
  private long frontier = SplitOrder.UNRANKED;
  private long announced = SplitOrder.UNRANKED;
  private boolean hasChanged;

  ReaderWatermark(SplitOrder order) {
    this.order = order;
    this.hasChanged = order != SplitOrder.PLANNED;
  }

  void hold(ScanSplit split) {
    if (order != SplitOrder.PLANNED) {
      held.put(split.splitId(), order.rank(split));
      moveFrontier(order.rank(split));
    }
  }

  void release(String splitId) {
    hasChanged |= held.remove(splitId) != null;
  }

  void moveFrontier(long rank) {
    frontier = Math.max(frontier, rank);
    hasChanged = true;
  }

  void emitTo(WatermarkOutput output) {
    if (!hasChanged) {
      return;
    }
    hasChanged = false;
    // Flink passes over the watermark of a reader that it takes for idle.
    output.markActive();
    long lowest = held.isEmpty() ? frontier : Collections.min(held.values());
    if (lowest > announced) {
      announced = lowest;
      output.emitWatermark(new Watermark(lowest - 1));
    }
  }
}
