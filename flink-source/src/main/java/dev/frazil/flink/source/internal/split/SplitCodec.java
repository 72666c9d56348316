package dev.frazil.flink.source.internal.split;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of splits, which both the readers' and the enumerator's state use: a change here
 * needs a new version of both. One instance writes or reads one piece of state, in which a delete
 * file stands once however many tasks it applies to.
 */
public final class SplitCodec {
  /** Version 1 had no changes, event times, steps or ordered files. */
  public static final int VERSION = 2;

  private static final byte KIND_SCAN = 0;
  private static final byte KIND_CHANGE = 1;
  private static final int MARK = 0x46727a6c; // "Frzl"

  private final Map<SplitFile, Integer> writtenDeletes = new HashMap<>();
  private final List<SplitFile> readDeletes = new ArrayList<>();

  private final int version;

  /** Makes a codec that reads this version. It writes only the latest. */
  public SplitCodec(int version) {
    this.version = version;
  }

  /** Starts a piece of state, so that another connector's under the same uid is told apart. */
  public static void writeMark(DataOutputView out) throws IOException {
    out.writeInt(MARK);
  }

  /** Checks a piece of state's mark and version, and returns the rest of it. */
  public static DataInputView open(byte[] state, int version) throws IOException {
    DataInputView in = new DataInputDeserializer(state);
    if (state.length < Integer.BYTES || in.readInt() != MARK) {
      throw new IOException(
          "The source's state was not written by Frazil. Give the source a new uid, and name the snapshot to start from.");
    }
    if (version > VERSION) {
      throw new IOException(
          "The source's state has version %d, and this release of Frazil reads up to version %d. Use a later release."
              .formatted(version, VERSION));
    }
    return in;
  }

  public void write(ScanSplit split, DataOutputView out) throws IOException {
    Change change = split.change();
    out.writeByte(change == null ? KIND_SCAN : KIND_CHANGE);
    if (change != null) {
      out.writeLong(change.step());
      out.writeBoolean(change.removes());
      out.writeBoolean(change.netted());
    }
    writeOptional(split.earliestMillis(), out);
    StringValue.writeString(split.splitId(), out);
    out.writeLong(split.firstPosition());
    out.writeInt(split.tasks().size());
    for (SplitTask task : split.tasks()) {
      writeTask(task, out);
    }
  }

  public ScanSplit read(DataInputView in) throws IOException {
    byte kind = in.readByte();
    if (kind != KIND_SCAN && kind != KIND_CHANGE) {
      throw new IOException(
          "The state holds a split of kind " + kind + ", from a later release of Frazil");
    }
    Change change =
        kind == KIND_CHANGE ? new Change(in.readLong(), in.readBoolean(), in.readBoolean()) : null;
    Long earliestMillis = version > 1 ? readOptional(in) : null;
    String splitId = StringValue.readString(in);
    long firstPosition = in.readLong();
    List<SplitTask> tasks = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      tasks.add(readTask(in));
    }
    return new ScanSplit(splitId, tasks, firstPosition, change, earliestMillis);
  }

  private void writeTask(SplitTask task, DataOutputView out) throws IOException {
    writeFile(task.file(), out);
    out.writeInt(task.partition().size());
    for (ByteBuffer value : task.partition()) {
      writeBytes(value, out);
    }
    out.writeLong(task.startByte());
    out.writeLong(task.lengthBytes());
    writeDeletes(task.deletes(), out);
    out.writeBoolean(task.otherDeletes() != null);
    if (task.otherDeletes() != null) {
      writeDeletes(task.otherDeletes(), out);
    }
  }

  private void writeDeletes(List<SplitFile> deletes, DataOutputView out) throws IOException {
    out.writeInt(deletes.size());
    for (SplitFile file : deletes) {
      int next = writtenDeletes.size();
      Integer known = writtenDeletes.putIfAbsent(file, next);
      out.writeInt(known == null ? next : known);
      if (known == null) {
        writeFile(file, out);
      }
    }
  }

  private SplitTask readTask(DataInputView in) throws IOException {
    SplitFile file = readFile(in);
    List<@Nullable ByteBuffer> partition = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      partition.add(readBytes(in));
    }
    long startByte = in.readLong();
    long lengthBytes = in.readLong();
    List<SplitFile> deletes = readDeletes(in);
    List<SplitFile> otherDeletes = version > 1 && in.readBoolean() ? readDeletes(in) : null;
    return new SplitTask(file, partition, startByte, lengthBytes, deletes, otherDeletes);
  }

  private List<SplitFile> readDeletes(DataInputView in) throws IOException {
    List<SplitFile> deletes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      int index = in.readInt();
      if (index == readDeletes.size()) {
        readDeletes.add(readFile(in));
      }
      deletes.add(readDeletes.get(index));
    }
    return deletes;
  }

  private static void writeFile(SplitFile file, DataOutputView out) throws IOException {
    out.writeUTF(file.content().name());
    StringValue.writeString(file.location(), out);
    out.writeUTF(file.format().name());
    out.writeInt(file.specId());
    out.writeLong(file.recordCount());
    out.writeLong(file.sizeBytes());
    writeBytes(file.keyMetadata(), out);
    writeOptional(file.dataSequenceNumber(), out);
    writeOptional(file.firstRowId(), out);
    out.writeInt(file.equalityFieldIds().size());
    for (int fieldId : file.equalityFieldIds()) {
      out.writeInt(fieldId);
    }
    StringValue.writeString(file.referencedDataFile(), out);
    writeOptional(file.contentOffset(), out);
    writeOptional(file.contentSizeBytes(), out);
  }

  private static SplitFile readFile(DataInputView in) throws IOException {
    return new SplitFile(
        FileContent.valueOf(in.readUTF()),
        StringValue.readString(in),
        FileFormat.valueOf(in.readUTF()),
        in.readInt(),
        in.readLong(),
        in.readLong(),
        readBytes(in),
        readOptional(in),
        readOptional(in),
        readInts(in),
        StringValue.readString(in),
        readOptional(in),
        readOptional(in));
  }

  public static void writeOptional(@Nullable Long value, DataOutputView out) throws IOException {
    out.writeBoolean(value != null);
    if (value != null) {
      out.writeLong(value);
    }
  }

  public static @Nullable Long readOptional(DataInputView in) throws IOException {
    return in.readBoolean() ? in.readLong() : null;
  }

  private static void writeBytes(@Nullable ByteBuffer value, DataOutputView out)
      throws IOException {
    out.writeInt(value == null ? -1 : value.remaining());
    if (value != null) {
      out.write(ByteBuffers.toByteArray(value));
    }
  }

  private static @Nullable ByteBuffer readBytes(DataInputView in) throws IOException {
    int length = in.readInt();
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private static List<Integer> readInts(DataInputView in) throws IOException {
    List<Integer> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      values.add(in.readInt());
    }
    return values;
  }
}
