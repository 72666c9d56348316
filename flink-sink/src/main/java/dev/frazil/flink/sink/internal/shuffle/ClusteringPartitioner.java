package dev.frazil.flink.sink.internal.shuffle;

import org.apache.flink.runtime.io.network.api.writer.SubtaskStateMapper;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * A routing that only makes files better: any writer can take any row. So rows in flight may go
 * anywhere after a rescale, and unaligned checkpoints work, which {@code partitionCustom} forbids.
 */
abstract class ClusteringPartitioner<T> extends StreamPartitioner<T> {
  private static final long serialVersionUID = 1L;

  abstract int writerOf(T value, int writers);

  @Override
  public final int selectChannel(SerializationDelegate<StreamRecord<T>> record) {
    return writerOf(record.getInstance().getValue(), numberOfChannels);
  }

  @Override
  public final SubtaskStateMapper getDownstreamSubtaskStateMapper() {
    return SubtaskStateMapper.ROUND_ROBIN;
  }

  @Override
  public final boolean isPointwise() {
    return false;
  }

  /** Flink lets two consumers share one batch result if their partitioners are equal. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public final int hashCode() {
    return System.identityHashCode(this);
  }

  /** Each task deserializes its own instance. */
  @Override
  public final StreamPartitioner<T> copy() {
    return this;
  }
}
