package dev.frazil.flink.source.internal.changelog;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.source.internal.MappedSource;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.flink.source.internal.reader.RowMapping;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import java.util.List;
import org.apache.flink.api.common.operators.SlotSharingGroup;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.jspecify.annotations.Nullable;

/** A changelog's readers and the keyed operator behind them, which users set up as one source. */
public final class ChangelogStream<T> extends DataStreamSource<T> {
  private final SingleOutputStreamOperator<?> readers;

  private ChangelogStream(
      SingleOutputStreamOperator<?> readers, SingleOutputStreamOperator<T> changes) {
    super(changes);
    this.readers = readers;
  }

  /**
   * Adds a changelog to a job. {@code scan.parallelism} sets only that of the readers, since a
   * change of parallelism behind the keyed operator would mix up a key's changes.
   *
   * @param keyColumns null for the table's identifier fields
   */
  public static <T> DataStreamSource<T> addTo(
      StreamExecutionEnvironment env,
      ScanSpec spec,
      @Nullable List<String> keyColumns,
      RowMapping<T> mapping,
      Options options) {
    refuseUnfitOptions(spec);
    ChangeLayout layout = ChangeLayout.of(spec.rows(), keyColumns);
    ScanSource scan = new ScanSource(spec.reading(layout.read()), null);
    DataStreamSource<RowChange> readers =
        scan.addAs(new MappedSource<>(scan, new ChangeEncoding(layout)), env, options);
    KeyedStream<RowChange, Integer> byKey = readers.keyBy(RowChange::bucket, Types.INT);
    // Watermarks that a checkpoint stored on the way would no longer hold after a rescale.
    ((PartitionTransformation<?>) byKey.getTransformation())
        .getPartitioner()
        .disableUnalignedCheckpoints();
    String table = spec.table().toString();
    return new ChangelogStream<>(
        readers,
        byKey.transform(
            "Changes of " + table,
            mapping.producedType(),
            new NettingOperator<>(table, layout, mapping)));
  }

  private static void refuseUnfitOptions(ScanSpec spec) {
    if (spec.rows().limit() != RowChoice.NO_LIMIT) {
      throw new IllegalArgumentException(
          "Option %s would cut a changelog off in the middle of a snapshot. Remove it; LIMIT in SQL works."
              .formatted(ReadOptions.LIMIT.key()));
    }
    if (!spec.planning().fileOrder().isAny()) {
      throw new IllegalArgumentException(
          "A changelog comes in commit order, and retracts rows of any age. Remove %s or the split comparator, and assign watermarks behind the source."
              .formatted(ReadOptions.WATERMARK_COLUMN.key()));
    }
  }

  /** The readers get the uid itself, so that the state of a read of appends carries over. */
  @Override
  public SingleOutputStreamOperator<T> uid(String uid) {
    readers.uid(uid);
    return super.uid(uid + "-changes");
  }

  @Override
  public SingleOutputStreamOperator<T> name(String name) {
    readers.name(name);
    return super.name("Changes of " + name);
  }

  @Override
  public DataStreamSource<T> setParallelism(int parallelism) {
    readers.setParallelism(parallelism);
    return super.setParallelism(parallelism);
  }

  @Override
  public SingleOutputStreamOperator<T> slotSharingGroup(String group) {
    readers.slotSharingGroup(group);
    return super.slotSharingGroup(group);
  }

  @Override
  public SingleOutputStreamOperator<T> slotSharingGroup(SlotSharingGroup group) {
    readers.slotSharingGroup(group);
    return super.slotSharingGroup(group);
  }
}
