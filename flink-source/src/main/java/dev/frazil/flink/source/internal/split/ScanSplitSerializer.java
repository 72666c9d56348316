package dev.frazil.flink.source.internal.split;

import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Serializes a split, for its way to a reader and for the reader's state. */
public final class ScanSplitSerializer implements SimpleVersionedSerializer<ScanSplit> {

  @Override
  public int getVersion() {
    return SplitCodec.VERSION;
  }

  @Override
  public byte[] serialize(ScanSplit split) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(1024);
    SplitCodec.writeMark(out);
    new SplitCodec(SplitCodec.VERSION).write(split, out);
    return out.getCopyOfBuffer();
  }

  @Override
  public ScanSplit deserialize(int version, byte[] bytes) throws IOException {
    return new SplitCodec(version).read(SplitCodec.open(bytes, version));
  }
}
