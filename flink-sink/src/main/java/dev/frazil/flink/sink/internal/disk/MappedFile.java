package dev.frazil.flink.sink.internal.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/**
 * Memory outside the heap, of any size and zero at first, which the system pages to a scratch file.
 * Longs lie at multiples of 8.
 */
public final class MappedFile implements Closeable {
  private static final int SEGMENT_BITS = 27;
  private static final int SEGMENT_BYTES = 1 << SEGMENT_BITS;
  private static final int PAGE_BYTES = 4096;
  private static final byte[] ZEROS = new byte[PAGE_BYTES];

  private final ScratchFile file;
  private ByteBuffer[] segments = new ByteBuffer[0];
  private long size;

  private MappedFile(ScratchFile file) {
    this.file = file;
  }

  public static MappedFile create(LocalDisk disk, long bytes) throws IOException {
    MappedFile mapped = new MappedFile(disk.newFile());
    try {
      mapped.growTo(bytes);
      return mapped;
    } catch (IOException | RuntimeException e) {
      mapped.close();
      throw e;
    }
  }

  public long size() {
    return size;
  }

  public void growTo(long bytes) throws IOException {
    file.growTo(bytes);
    segments = Arrays.copyOf(segments, segment(bytes - 1) + 1);
    for (int index = segment(size); index < segments.length; index++) {
      long start = (long) index << SEGMENT_BITS;
      segments[index] =
          file.content()
              .getChannel()
              .map(FileChannel.MapMode.READ_WRITE, start, Math.min(SEGMENT_BYTES, bytes - start))
              .order(ByteOrder.nativeOrder());
    }
    // A page that is read first is mapped for reading only, and faults again when it is written.
    for (long at = (size + PAGE_BYTES - 1) & -PAGE_BYTES; at < bytes; at += PAGE_BYTES) {
      segments[segment(at)].put(offset(at), (byte) 0);
    }
    size = bytes;
  }

  public long getLong(long at) {
    return segments[segment(at)].getLong(offset(at));
  }

  public void putLong(long at, long value) {
    segments[segment(at)].putLong(offset(at), value);
  }

  public void get(long at, byte[] into, int length) {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, SEGMENT_BYTES - offset(at + done));
      segments[segment(at + done)].get(offset(at + done), into, done, count);
      done += count;
    }
  }

  public void put(long at, byte[] bytes, int from, int length) {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, SEGMENT_BYTES - offset(at + done));
      segments[segment(at + done)].put(offset(at + done), bytes, from + done, count);
      done += count;
    }
  }

  public void getLongs(long at, long[] into, int length) {
    for (int done = 0; done < length; ) {
      long from = at + (long) done * Long.BYTES;
      int count = Math.min(length - done, (SEGMENT_BYTES - offset(from)) / Long.BYTES);
      segments[segment(from)].asLongBuffer().get(offset(from) / Long.BYTES, into, done, count);
      done += count;
    }
  }

  public void clear(long at, long length) {
    for (long done = 0; done < length; done += ZEROS.length) {
      put(at + done, ZEROS, 0, (int) Math.min(ZEROS.length, length - done));
    }
  }

  private static int segment(long at) {
    return (int) (at >>> SEGMENT_BITS);
  }

  private static int offset(long at) {
    return (int) at & (SEGMENT_BYTES - 1);
  }

  @Override
  public void close() throws IOException {
    segments = new ByteBuffer[0];
    file.close();
  }
}
