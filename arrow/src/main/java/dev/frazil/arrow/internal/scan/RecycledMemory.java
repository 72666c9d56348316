package dev.frazil.arrow.internal.scan;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Memory for batches, which an allocator counts and the next batch reuses. With a queue between the
 * threads that take and free it, malloc keeps returning pages to the system and faulting them in
 * again, which took a tenth of the CPU of a scan on two threads. Thread-safe.
 */
final class RecycledMemory implements AutoCloseable {
  private final BufferAllocator allocator;
  private final long maxIdleBytes;

  /** Addresses, the last one used first. */
  private final Deque<Long> idle = new ArrayDeque<>();

  /** The size of all idle blocks. Sizes are rounded, so it seldom changes. */
  private long blockBytes;

  private boolean closed;

  RecycledMemory(BufferAllocator allocator, long maxIdleBytes) {
    this.allocator = allocator;
    this.maxIdleBytes = maxIdleBytes;
  }

  ArrowBuf buffer(long bytes) {
    if (bytes == 0) {
      return allocator.getEmpty();
    }
    long size = allocator.getRoundingPolicy().getRoundedSize(bytes);
    long address = take(size);
    try {
      return allocator.wrapForeignAllocation(
          new ForeignAllocation(size, address) {
            @Override
            protected void release0() {
              giveBack(address, size);
            }
          });
    } catch (OutOfMemoryException refused) {
      giveBack(address, size);
      throw refused;
    }
  }

  private synchronized long take(long size) {
    if (size != blockBytes) {
      freeIdle();
      blockBytes = size;
    }
    return idle.isEmpty() ? MemoryUtil.allocateMemory(size) : idle.pop();
  }

  private synchronized void giveBack(long address, long size) {
    if (closed || size != blockBytes || (idle.size() + 1) * size > maxIdleBytes) {
      MemoryUtil.freeMemory(address);
    } else {
      idle.push(address);
    }
  }

  private void freeIdle() {
    idle.forEach(MemoryUtil::freeMemory);
    idle.clear();
  }

  @Override
  public synchronized void close() {
    closed = true;
    freeIdle();
  }
}
