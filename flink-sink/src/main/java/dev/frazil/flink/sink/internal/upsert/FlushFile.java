package dev.frazil.flink.sink.internal.upsert;

import static org.apache.flink.types.StringValue.readString;
import static org.apache.flink.types.StringValue.writeString;

import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.commit.StateFormat;
import dev.frazil.flink.sink.internal.keys.Keys;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * The staged file of a {@link Flush}: {@link Frames} of every changed key, a frame with the flush,
 * where that one starts, and the version. Most commits read no key. Checkpoints refer to such
 * files.
 */
final class FlushFile implements Closeable {
  private static final int VERSION = 1;
  private static final int TAIL_BYTES = Long.BYTES + Integer.BYTES;
  private static final int READ_AT_ONCE_BYTES = 1 << 18;

  private final String location;
  private final PositionOutputStream stream;
  private final DataOutputStream out;
  private final Frames frames = new Frames();

  /** Takes keys that last until it returns. */
  interface KeysConsumer {
    void accept(Keys keys) throws IOException;
  }

  FlushFile(FileIO io, String location) {
    this.location = location;
    this.stream = io.newOutputFile(location).create();
    this.out = new DataOutputStream(stream);
  }

  void add(Keys keys) throws IOException {
    if (keys.count() > 0) {
      keys.store(frames.start(keys.storedBytes()));
      frames.write(out);
    }
  }

  /** Ends the file, which is stored once {@link #close} has succeeded. */
  StagedFile finish(Flush flush) throws IOException {
    long start = stream.getPos();
    DataOutputSerializer bytes = new DataOutputSerializer(1024);
    write(flush, bytes);
    frames.start(bytes.length()).put(bytes.getSharedBuffer(), 0, bytes.length());
    frames.write(out);
    out.write(ByteBuffer.allocate(TAIL_BYTES).putLong(start).putInt(VERSION).array());
    return new StagedFile(location, stream.getPos());
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  static Flush readFlush(FileIO io, StagedFile file) throws IOException {
    try (SeekableInputStream stream = file.in(io).newStream()) {
      byte[] tail = tail(stream, file);
      long length = file.lengthBytes() - flushStart(tail, file);
      InputStream in = stream;
      if (length <= tail.length) {
        in = new ByteArrayInputStream(tail, tail.length - (int) length, (int) length);
      } else {
        stream.seek(file.lengthBytes() - length);
      }
      ByteBuffer bytes = new Frames().read(new DataInputStream(in), length);
      return read(new DataInputDeserializer(bytes));
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  static void readKeys(FileIO io, StagedFile file, KeysConsumer consumer) throws IOException {
    try (SeekableInputStream stream = file.in(io).newStream()) {
      long left = flushStart(tail(stream, file), file);
      stream.seek(0);
      DataInput in = new DataInputStream(new BufferedInputStream(stream, READ_AT_ONCE_BYTES));
      Frames frames = new Frames();
      Keys keys = new Keys();
      while (left > 0) {
        ByteBuffer block = frames.read(in, left);
        left -= Frames.HEAD_BYTES + block.remaining();
        keys.load(block);
        consumer.accept(keys);
      }
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static byte[] tail(SeekableInputStream stream, StagedFile file) throws IOException {
    byte[] tail = new byte[(int) Math.min(file.lengthBytes(), READ_AT_ONCE_BYTES)];
    stream.seek(file.lengthBytes() - tail.length);
    new DataInputStream(stream).readFully(tail);
    return tail;
  }

  private static long flushStart(byte[] tail, StagedFile file) throws IOException {
    ByteBuffer last = ByteBuffer.wrap(tail, tail.length - TAIL_BYTES, TAIL_BYTES);
    long start = last.getLong();
    StateFormat.checkVersion("file of changed keys", last.getInt(), VERSION);
    if (start < 0 || start > file.lengthBytes() - TAIL_BYTES) {
      throw new IOException("its end is damaged");
    }
    return start;
  }

  private static IOException unreadable(StagedFile file, IOException cause) {
    return new IOException(
        "Cannot read the changed keys in %s: %s. If that lasts, restore an earlier checkpoint."
            .formatted(
                file.location(), Objects.requireNonNullElse(cause.getMessage(), "it ends early")),
        cause);
  }

  private static void write(Flush flush, DataOutput out) throws IOException {
    out.writeLong(flush.writer().getMostSignificantBits());
    out.writeLong(flush.writer().getLeastSignificantBits());
    Basis basis = flush.basis();
    out.writeBoolean(basis != null);
    if (basis != null) {
      out.writeLong(basis.snapshotId());
      out.writeLong(basis.sequenceNumber());
    }
    out.writeInt(flush.dataFiles().size());
    for (String location : flush.dataFiles()) {
      writeString(location, out);
    }
    out.writeInt(flush.replaced().size());
    for (Map.Entry<String, RoaringBitmap> rows : new TreeMap<>(flush.replaced()).entrySet()) {
      writeString(rows.getKey(), out);
      rows.getValue().serialize(out);
    }
  }

  private static Flush read(DataInput in) throws IOException {
    UUID writer = new UUID(in.readLong(), in.readLong());
    Basis basis = in.readBoolean() ? new Basis(in.readLong(), in.readLong()) : null;
    List<String> dataFiles = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      dataFiles.add(readString(in));
    }
    Map<String, RoaringBitmap> replaced = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      RoaringBitmap positions = new RoaringBitmap();
      replaced.put(readString(in), positions);
      positions.deserialize(in);
    }
    return new Flush(writer, basis, dataFiles, replaced);
  }
}
