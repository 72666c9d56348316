package dev.frazil.flink.source.internal;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.source.internal.enumerator.EnumeratorState;
import dev.frazil.flink.source.internal.enumerator.EnumeratorStateSerializer;
import dev.frazil.flink.source.internal.enumerator.ScanEnumerator;
import dev.frazil.flink.source.internal.planner.SourceParallelism;
import dev.frazil.flink.source.internal.reader.CheckpointRules;
import dev.frazil.flink.source.internal.reader.ScanReader;
import dev.frazil.flink.source.internal.scan.DynamicFilter;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.ScanSplitSerializer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.jspecify.annotations.Nullable;

/** The source that {@code FrazilSource} builds. */
public record ScanSource(ScanSpec spec, @Nullable DynamicFilter dynamicFilter)
    implements Source<RowData, ScanSplit, EnumeratorState>, ResultTypeQueryable<RowData> {

  /** Adds the source to a job, with the parallelism that the options ask for. */
  public DataStreamSource<RowData> addTo(StreamExecutionEnvironment env, Options options) {
    return addAs(this, env, options);
  }

  /** Adds a source that reads through this one. */
  public <T> DataStreamSource<T> addAs(
      Source<T, ?, ?> source, StreamExecutionEnvironment env, Options options) {
    CheckpointRules.applyTo(env.getCheckpointConfig());
    DataStreamSource<T> stream =
        env.fromSource(source, WatermarkStrategy.noWatermarks(), toString());
    SourceParallelism.of(spec, options, env.getMaxParallelism()).ifPresent(stream::setParallelism);
    return stream;
  }

  @Override
  public Boundedness getBoundedness() {
    return spec.isStreaming() ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<RowData, ScanSplit> createReader(SourceReaderContext context) {
    return ScanReader.open(context, spec);
  }

  @Override
  public SplitEnumerator<ScanSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<ScanSplit> context) {
    return new ScanEnumerator(context, spec, dynamicFilter, null);
  }

  @Override
  public SplitEnumerator<ScanSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<ScanSplit> context, EnumeratorState state) {
    return new ScanEnumerator(context, spec, dynamicFilter, state);
  }

  @Override
  public SimpleVersionedSerializer<ScanSplit> getSplitSerializer() {
    return new ScanSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return new EnumeratorStateSerializer();
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(FlinkTypes.toFlink(spec.rows().projection()));
  }

  @Override
  public String toString() {
    return "Iceberg table " + spec.table();
  }
}
