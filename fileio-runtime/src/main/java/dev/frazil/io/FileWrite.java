package dev.frazil.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** Writes one new file on the io threads, in the order of the calls. One thread uses it. */
public interface FileWrite {
  String location();

  /**
   * Appends the remaining bytes of a heap buffer, which must stay untouched until the future
   * completes. Waits only while the budget is spent.
   *
   * @throws IOException if an earlier write has failed, or the wait is interrupted
   */
  CompletableFuture<Void> write(ByteBuffer bytes) throws IOException;

  /** Completes the file. It is stored whole if, and only if, the future succeeds. */
  CompletableFuture<Void> close();

  /** Gives the file up and removes what was stored of it, even if it was closed. Never waits. */
  void abort();
}
