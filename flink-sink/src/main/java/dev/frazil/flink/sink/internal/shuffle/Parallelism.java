package dev.frazil.flink.sink.internal.shuffle;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * An operator's parallelism.
 *
 * @param fixed whether it was asked for; otherwise a batch scheduler may choose another
 */
public record Parallelism(int count, boolean fixed) {
  /** Returns the parallelism with which an operator chains to the stream. */
  public static Parallelism of(DataStream<?> stream) {
    return new Parallelism(
        stream.getParallelism(), stream.getTransformation().isParallelismConfigured());
  }

  public void applyTo(Transformation<?> operator) {
    operator.setParallelism(count, fixed);
  }

  boolean isOne() {
    return count == 1 && fixed;
  }
}
