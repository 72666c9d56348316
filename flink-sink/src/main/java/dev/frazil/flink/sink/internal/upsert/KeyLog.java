package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.disk.ScratchFile;
import dev.frazil.flink.sink.internal.keys.Keys;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Keys, each with a long, that wait on local disk and keep their order. */
final class KeyLog implements Closeable {
  private final ScratchFile file;
  private final Frames frames = new Frames();
  private long bytes;

  interface Visitor {
    void visit(Keys keys, long[] values) throws IOException;
  }

  KeyLog(LocalDisk disk) throws IOException {
    this.file = disk.newFile();
  }

  boolean isEmpty() {
    return bytes == 0;
  }

  void add(Keys keys, long[] values) throws IOException {
    ByteBuffer block = frames.start(keys.storedBytes() + keys.count() * Long.BYTES);
    keys.store(block);
    block.asLongBuffer().put(values, 0, keys.count());
    block.position(block.position() + keys.count() * Long.BYTES);
    frames.write(file.content());
    bytes += block.position();
  }

  /** Visits all keys, and leaves none. */
  void drain(Visitor visitor) throws IOException {
    Keys keys = new Keys();
    long[] values = new long[0];
    file.content().seek(0);
    while (bytes > 0) {
      ByteBuffer block = frames.read(file.content(), bytes);
      bytes -= Frames.HEAD_BYTES + block.remaining();
      keys.load(block);
      if (values.length < keys.count()) {
        values = new long[keys.count()];
      }
      block.asLongBuffer().get(values, 0, keys.count());
      visitor.visit(keys, values);
    }
    file.content().setLength(0);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
