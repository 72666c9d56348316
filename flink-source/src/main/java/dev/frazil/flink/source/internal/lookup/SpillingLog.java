package dev.frazil.flink.source.internal.lookup;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** Bytes that are only appended to. The first stay on the heap, and the rest go to a file. */
final class SpillingLog implements Closeable {
  private static final int PAGE_BYTES = 32 << 10;

  private final long maxHeapPages;
  private final long capacityBytes;
  private final List<byte[]> heapPages = new ArrayList<>();
  private byte[] lastPage = new byte[PAGE_BYTES];
  private @Nullable FileChannel file;
  private long size;

  SpillingLog(long heapBytes, long diskBytes) {
    this.maxHeapPages = heapBytes / PAGE_BYTES - 1;
    this.capacityBytes = heapBytes + Math.min(diskBytes, Long.MAX_VALUE - heapBytes);
  }

  long size() {
    return size;
  }

  boolean hasRoomFor(long bytes) {
    return bytes < capacityBytes - size - capacityBytes % PAGE_BYTES;
  }

  void append(byte[] bytes) throws IOException {
    for (int done = 0; done < bytes.length; ) {
      int at = (int) (size % PAGE_BYTES);
      int length = Math.min(bytes.length - done, PAGE_BYTES - at);
      System.arraycopy(bytes, done, lastPage, at, length);
      done += length;
      size += length;
      if (at + length == PAGE_BYTES) {
        storeLastPage();
      }
    }
  }

  byte[] read(long offset, int count) throws IOException {
    byte[] bytes = new byte[count];
    for (int done = 0; done < count; ) {
      long page = (offset + done) / PAGE_BYTES;
      int at = (int) ((offset + done) % PAGE_BYTES);
      int length = Math.min(count - done, PAGE_BYTES - at);
      if (page < heapPages.size()) {
        System.arraycopy(heapPages.get((int) page), at, bytes, done, length);
      } else if (page == size / PAGE_BYTES) {
        System.arraycopy(lastPage, at, bytes, done, length);
      } else {
        long position = (page - heapPages.size()) * PAGE_BYTES + at;
        length = file().read(ByteBuffer.wrap(bytes, done, length), position);
        if (length < 0) {
          throw new EOFException("The file of a lookup cache was cut short");
        }
      }
      done += length;
    }
    return bytes;
  }

  private void storeLastPage() throws IOException {
    if (heapPages.size() < maxHeapPages) {
      heapPages.add(lastPage);
      lastPage = new byte[PAGE_BYTES];
    } else {
      FileUtils.writeCompletely(file(), ByteBuffer.wrap(lastPage));
    }
  }

  private FileChannel file() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("frazil-lookup-", ".rows"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    heapPages.clear();
    if (file != null) {
      file.close();
    }
  }
}
