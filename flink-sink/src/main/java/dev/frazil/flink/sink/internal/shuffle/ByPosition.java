package dev.frazil.flink.sink.internal.shuffle;

import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.data.RowData;

/** Gives each writer an equal stretch of the positions that {@link RangeRouter} assigns. */
final class ByPosition extends ClusteringPartitioner<Tuple2<Double, RowData>> {
  private static final long serialVersionUID = 1L;

  @Override
  int writerOf(Tuple2<Double, RowData> placed, int writers) {
    return Math.min(writers - 1, (int) (placed.f0 * writers));
  }

  @Override
  public String toString() {
    return "SORT_KEY_RANGE";
  }
}
