package dev.frazil.flink.sink.internal.precommit;

import dev.frazil.flink.sink.internal.commit.StateFormat;
import java.io.DataInput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * Stores the pre-commit operator's state in checkpoints and savepoints. Version 1 had no
 * attachments.
 */
public final class PreCommitStateSerializer implements SimpleVersionedSerializer<PreCommitState> {
  private static final int VERSION = 2;

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(PreCommitState state) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(256);
    StateFormat.writeTable(state.table(), out);
    out.writeLong(state.watermark());
    StateFormat.writeManifests(state.held(), out);
    StateFormat.writeAttachments(state.heldAttachments(), out);
    out.writeBoolean(state.ended());
    return out.getCopyOfBuffer();
  }

  @Override
  public PreCommitState deserialize(int version, byte[] bytes) throws IOException {
    StateFormat.checkVersion("pre-commit state", version, VERSION);
    DataInput in = new DataInputDeserializer(bytes);
    return new PreCommitState(
        StateFormat.readTable(in),
        in.readLong(),
        StateFormat.readManifests(in),
        version == 1 ? List.of() : StateFormat.readAttachments(in),
        in.readBoolean());
  }
}
