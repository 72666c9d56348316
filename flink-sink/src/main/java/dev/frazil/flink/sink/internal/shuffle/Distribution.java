package dev.frazil.flink.sink.internal.shuffle;

import dev.frazil.flink.internal.options.WriteOptions.StatisticsType;
import dev.frazil.flink.sink.internal.keys.KeyRouting;
import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;

/** How rows get from the sink's input to its writers. */
public sealed interface Distribution extends Serializable {
  /**
   * Adds the routing to the job.
   *
   * @param uid the sink's uid, from which added operators take theirs
   */
  DataStream<RowData> apply(
      DataStream<RowData> rows, RowType type, Parallelism writers, String uid);

  private static <T> DataStream<T> route(DataStream<T> stream, StreamPartitioner<T> by) {
    return new DataStream<>(
        stream.getExecutionEnvironment(),
        new PartitionTransformation<>(stream.getTransformation(), by));
  }

  /** Leaves rows where they are, so that the writers chain to the input. */
  record None() implements Distribution {
    @Override
    public DataStream<RowData> apply(
        DataStream<RowData> rows, RowType type, Parallelism writers, String uid) {
      return rows;
    }
  }

  /**
   * Routes by key groups as keyBy does, but leaves the stream unkeyed, which a batch would sort.
   */
  record ByKey(Schema schema, KeyRouting routing) implements Distribution {
    @Override
    public DataStream<RowData> apply(
        DataStream<RowData> rows, RowType type, Parallelism writers, String uid) {
      // Flink puts in the writers' number of key groups.
      return route(
          rows,
          new KeyGroupStreamPartitioner<>(
              new KeyCode(type, schema, routing),
              KeyGroupRangeAssignment.DEFAULT_LOWER_BOUND_MAX_PARALLELISM));
    }
  }

  record Hash(PartitionSpec spec) implements Distribution {
    @Override
    public DataStream<RowData> apply(
        DataStream<RowData> rows, RowType type, Parallelism writers, String uid) {
      return writers.isOne() ? rows : route(rows, new PartitionHash(type, spec));
    }
  }

  record Range(SortOrder order, StatisticsType statistics, double baseWeightPercent)
      implements Distribution {
    @Override
    public DataStream<RowData> apply(
        DataStream<RowData> rows, RowType type, Parallelism writers, String uid) {
      if (writers.isOne()) {
        return rows;
      }
      SingleOutputStreamOperator<Tuple2<Double, RowData>> placed =
          rows.transform(
                  "Range router",
                  Types.<Tuple2<Double, RowData>>TUPLE(Types.DOUBLE, rows.getType()),
                  new RangeRouter(type, this, writers.count()))
              .uid(uid + "-range-router");
      Parallelism.of(rows).applyTo(placed.getTransformation());
      ((PhysicalTransformation<?>) placed.getTransformation())
          .setChainingStrategy(ChainingStrategy.ALWAYS);

      SingleOutputStreamOperator<RowData> routed =
          route(placed, new ByPosition())
              .map(pair -> pair.f1, rows.getType())
              .name("Range receiver")
              .uid(uid + "-range-receiver");
      writers.applyTo(routed.getTransformation());
      return routed;
    }
  }
}
