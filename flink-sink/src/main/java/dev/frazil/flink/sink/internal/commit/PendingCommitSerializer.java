package dev.frazil.flink.sink.internal.commit;

import static org.apache.flink.types.StringValue.readString;
import static org.apache.flink.types.StringValue.writeString;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Stores pending commits in checkpoints and savepoints. */
public final class PendingCommitSerializer implements SimpleVersionedSerializer<PendingCommit> {
  private static final int VERSION = 1;
  private static final byte APPEND = 0;
  private static final byte REPLACE_WRITTEN_PARTITIONS = 1;
  private static final byte REPLACE_MATCHING = 2;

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
    writeChange(commit.change(), out);
    out.writeInt(commit.summary().size());
    for (Map.Entry<String, String> entry : new TreeMap<>(commit.summary()).entrySet()) {
      writeString(entry.getKey(), out);
      writeString(entry.getValue(), out);
    }
    StateFormat.writeManifests(commit.manifests(), out);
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
        readChange(in),
        readSummary(in),
        StateFormat.readManifests(in),
        in.readBoolean());
  }

  private static void writeChange(TableChange change, DataOutput out) throws IOException {
    if (change instanceof TableChange.ReplaceMatching matching) {
      out.writeByte(REPLACE_MATCHING);
      writeString(matching.filterJson(), out);
    } else {
      out.writeByte(change instanceof TableChange.Append ? APPEND : REPLACE_WRITTEN_PARTITIONS);
    }
  }

  private static TableChange readChange(DataInput in) throws IOException {
    byte kind = in.readByte();
    return switch (kind) {
      case APPEND -> new TableChange.Append();
      case REPLACE_WRITTEN_PARTITIONS -> new TableChange.ReplaceWrittenPartitions();
      case REPLACE_MATCHING -> new TableChange.ReplaceMatching(readString(in));
      default -> throw new IOException("A pending commit is of the unknown kind " + kind);
    };
  }

  private static Map<String, String> readSummary(DataInput in) throws IOException {
    Map<String, String> summary = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      summary.put(readString(in), readString(in));
    }
    return summary;
  }
}
