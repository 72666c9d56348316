package dev.frazil.flink.source.internal;

import dev.frazil.flink.source.internal.enumerator.EnumeratorState;
import dev.frazil.flink.source.internal.reader.RowMapping;
import dev.frazil.flink.source.internal.reader.ScanReader;
import dev.frazil.flink.source.internal.split.ScanSplit;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A scan whose readers emit something else than rows. Its state is the scan's. */
public record MappedSource<T>(ScanSource scan, RowMapping<T> mapping)
    implements Source<T, ScanSplit, EnumeratorState>, ResultTypeQueryable<T> {

  @Override
  public SourceReader<T, ScanSplit> createReader(SourceReaderContext context) {
    return ScanReader.open(context, scan.spec(), mapping);
  }

  @Override
  public TypeInformation<T> getProducedType() {
    return mapping.producedType();
  }

  @Override
  public Boundedness getBoundedness() {
    return scan.getBoundedness();
  }

  @Override
  public SplitEnumerator<ScanSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<ScanSplit> context) {
    return scan.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<ScanSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<ScanSplit> context, EnumeratorState state) {
    return scan.restoreEnumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<ScanSplit> getSplitSerializer() {
    return scan.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return scan.getEnumeratorCheckpointSerializer();
  }

  @Override
  public String toString() {
    return scan.toString();
  }
}
