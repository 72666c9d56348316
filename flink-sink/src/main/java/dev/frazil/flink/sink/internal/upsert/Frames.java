package dev.frazil.flink.sink.internal.upsert;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Blocks of bytes, each behind its length and its CRC-32C, through one reused buffer. */
final class Frames {
  static final int HEAD_BYTES = 2 * Integer.BYTES;

  private ByteBuffer buffer = ByteBuffer.allocate(HEAD_BYTES);

  /** Returns the buffer to fill with up to so many bytes before {@link #write}. */
  ByteBuffer start(int bytes) {
    reserve(Math.addExact(HEAD_BYTES, bytes));
    return buffer.position(HEAD_BYTES);
  }

  void write(DataOutput out) throws IOException {
    int length = buffer.position() - HEAD_BYTES;
    buffer.putInt(0, length).putInt(Integer.BYTES, checksum(HEAD_BYTES, length));
    out.write(buffer.array(), 0, buffer.position());
  }

  /** Reads the next block, whose frame takes at most so many bytes. */
  ByteBuffer read(DataInput in, long bytesLeft) throws IOException {
    in.readFully(buffer.clear().array(), 0, HEAD_BYTES);
    int length = buffer.getInt();
    int expected = buffer.getInt();
    if (length < 0 || length > bytesLeft - HEAD_BYTES) {
      throw new IOException("a block's length is damaged");
    }
    reserve(length);
    in.readFully(buffer.array(), 0, length);
    if (checksum(0, length) != expected) {
      throw new IOException("a block does not match its checksum");
    }
    return buffer.limit(length);
  }

  private void reserve(int bytes) {
    buffer = bytes > buffer.capacity() ? ByteBuffer.allocate(bytes) : buffer.clear();
  }

  private int checksum(int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(buffer.array(), from, length);
    return (int) crc.getValue();
  }
}
