package dev.frazil.engine.internal.deletes;

import java.util.concurrent.atomic.AtomicLong;

/** The heap that loaded deletes may take, counted over all readers that share this object. */
public final class DeleteMemory {
  /** Half of the heap, for all readers together. */
  public static final DeleteMemory SHARED = new DeleteMemory(Runtime.getRuntime().maxMemory() / 2);

  private final long limitBytes;
  private final AtomicLong usedBytes = new AtomicLong();

  public DeleteMemory(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  /** Returns whether readers should let go of deletes that they keep only for later files. */
  boolean isCrowded() {
    return usedBytes.get() > limitBytes / 2;
  }

  void take(long bytes) {
    if (usedBytes.addAndGet(bytes) > limitBytes) {
      usedBytes.addAndGet(-bytes);
      throw new IllegalStateException(
          ("The deletes of the files being read need more than the %,d bytes of heap that they may"
                  + " take. Compact the table, run fewer readers in this JVM, or raise its heap")
              .formatted(limitBytes));
    }
  }

  void release(long bytes) {
    usedBytes.addAndGet(-bytes);
  }
}
