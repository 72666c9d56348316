package dev.frazil.flink.sink.internal;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.sink.internal.precommit.JobShape;
import dev.frazil.flink.sink.internal.shuffle.Parallelism;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Attaches a sink to a job. */
public final class SinkTopology {
  /** Savepoints find the sink's state by this. It names no table, so that a rename does no harm. */
  private static final String UID = "frazil-sink";

  private SinkTopology() {}

  /** Loads the table, unless the caller has it. */
  public static DataStreamSink<RowData> attach(
      DataStream<RowData> rows, SinkRequest request, @Nullable Table loaded) {
    try (OpenTable open = loaded == null ? request.access().open() : null) {
      Table table = open == null ? Objects.requireNonNull(loaded) : open.table();
      return attach(rows, new SinkPlanner(request, table), request.options());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot plan the write to table " + request.access(), e);
    }
  }

  private static DataStreamSink<RowData> attach(
      DataStream<RowData> rows, SinkPlanner planner, Options options) throws IOException {
    TwoPhaseSink sink = planner.sink(rows.getType(), JobShape.commitsRepeatedly(rows));
    if (!sink.commits().change().commitsAtBarriers() && !JobShape.of(rows).bounded()) {
      throw new IllegalArgumentException(
          "Cannot overwrite table %s from an unbounded input, since an overwrite commits at its end"
              .formatted(sink.target().name()));
    }
    Parallelism writers = writers(rows, options);
    String uid = uid(rows, options.get(WriteOptions.UID_SUFFIX));
    DataStreamSink<RowData> attached =
        planner
            .distribution(sink.keys())
            .apply(rows, sink.writers().input(), writers, uid)
            .sinkTo(sink)
            .name(sink.target().name())
            .uid(uid);
    writers.applyTo(attached.getTransformation());
    return attached;
  }

  static Parallelism writers(DataStream<RowData> rows, Options options) {
    return options.find(WriteOptions.PARALLELISM).isPresent()
        ? new Parallelism(
            (int)
                options.bounded(
                    WriteOptions.PARALLELISM,
                    1,
                    KeyGroupRangeAssignment.UPPER_BOUND_MAX_PARALLELISM),
            true)
        : Parallelism.of(rows);
  }

  /** Sinks without a suffix are numbered in the order in which they were added. */
  private static String uid(DataStream<RowData> rows, String suffix) {
    if (!suffix.isEmpty()) {
      return UID + "-" + suffix;
    }
    Set<String> taken =
        rows.getExecutionEnvironment().getTransformations().stream()
            .map(Transformation::getUid)
            .collect(Collectors.toSet());
    String uid = UID;
    for (int number = 2; taken.contains(uid); number++) {
      uid = UID + "#" + number;
    }
    return uid;
  }
}
