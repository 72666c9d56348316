package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.source.internal.planner.Progress;
import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.SplitCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;

/** The stored form of the enumerator's state. */
public final class EnumeratorStateSerializer implements SimpleVersionedSerializer<EnumeratorState> {

  @Override
  public int getVersion() {
    return SplitCodec.VERSION;
  }

  @Override
  public byte[] serialize(EnumeratorState state) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(4096);
    SplitCodec.writeMark(out);
    StringValue.writeString(state.tableName(), out);
    StringValue.writeString(state.tableUuid(), out);
    writeProgress(state.progress(), out);
    SplitCodec codec = new SplitCodec(SplitCodec.VERSION);
    out.writeInt(state.unassigned().size());
    for (ScanSplit split : state.unassigned()) {
      codec.write(split, out);
    }
    return out.getCopyOfBuffer();
  }

  @Override
  public EnumeratorState deserialize(int version, byte[] bytes) {
    try {
      return read(SplitCodec.open(bytes, version), version);
    } catch (IOException e) {
      return EnumeratorState.unreadable(e);
    }
  }

  private static EnumeratorState read(DataInputView in, int version) throws IOException {
    String tableName = StringValue.readString(in);
    String tableUuid = StringValue.readString(in);
    Progress progress = readProgress(in, version);
    SplitCodec codec = new SplitCodec(version);
    List<ScanSplit> unassigned = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      unassigned.add(codec.read(in));
    }
    return new EnumeratorState(tableName, tableUuid, progress, unassigned);
  }

  private static void writeProgress(Progress progress, DataOutputView out) throws IOException {
    out.writeUTF(progress.phase().name());
    out.writeLong(progress.snapshotId());
    SplitCodec.writeOptional(progress.endSnapshotId(), out);
    out.writeInt(progress.nextPositions().size());
    for (Map.Entry<String, Long> manifest : progress.nextPositions().entrySet()) {
      StringValue.writeString(manifest.getKey(), out);
      out.writeLong(manifest.getValue());
    }
    StringValue.writeString(progress.lastFile(), out);
    out.writeLong(progress.step());
  }

  private static Progress readProgress(DataInputView in, int version) throws IOException {
    Progress.Phase phase = Progress.Phase.valueOf(in.readUTF());
    long snapshotId = in.readLong();
    Long endSnapshotId = SplitCodec.readOptional(in);
    Map<String, Long> nextPositions = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      nextPositions.put(StringValue.readString(in), in.readLong());
    }
    return version == 1
        ? new Progress(phase, snapshotId, endSnapshotId, nextPositions)
        : new Progress(
            phase,
            snapshotId,
            endSnapshotId,
            nextPositions,
            StringValue.readString(in),
            in.readLong());
  }
}
