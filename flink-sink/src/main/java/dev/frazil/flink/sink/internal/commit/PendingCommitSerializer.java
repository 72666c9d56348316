package dev.frazil.flink.sink.internal.commit;

import static org.apache.flink.types.StringValue.readString;
import static org.apache.flink.types.StringValue.writeString;

import java.io.DataInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Stores pending commits in checkpoints and savepoints. Version 1 had no attachments. */
public final class PendingCommitSerializer implements SimpleVersionedSerializer<PendingCommit> {
  private static final int VERSION = 2;

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(PendingCommit commit) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(4096);
    StateFormat.writeTable(commit.table(), out);
    writeString(commit.branch(), out);
    out.writeLong(commit.id().run().getMostSignificantBits());
    out.writeLong(commit.id().run().getLeastSignificantBits());
    out.writeLong(commit.id().checkpoint());
    out.writeLong(commit.id().timeMillis());
    TableChangeFormat.write(commit.change(), out);
    out.writeInt(commit.summary().size());
    for (Map.Entry<String, String> entry : new TreeMap<>(commit.summary()).entrySet()) {
      writeString(entry.getKey(), out);
      writeString(entry.getValue(), out);
    }
    StateFormat.writeManifests(commit.manifests(), out);
    StateFormat.writeAttachments(commit.attachments(), out);
    out.writeBoolean(commit.holdsRestoredFiles());
    return out.getCopyOfBuffer();
  }

  @Override
  public PendingCommit deserialize(int version, byte[] bytes) throws IOException {
    StateFormat.checkVersion("pending commit", version, VERSION);
    DataInput in = new DataInputDeserializer(bytes);
    return new PendingCommit(
        StateFormat.readTable(in),
        readString(in),
        new CommitId(new UUID(in.readLong(), in.readLong()), in.readLong(), in.readLong()),
        TableChangeFormat.read(in),
        readSummary(in),
        StateFormat.readManifests(in),
        version == 1 ? List.of() : StateFormat.readAttachments(in),
        in.readBoolean());
  }

  private static Map<String, String> readSummary(DataInput in) throws IOException {
    Map<String, String> summary = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      summary.put(readString(in), readString(in));
    }
    return summary;
  }
}
