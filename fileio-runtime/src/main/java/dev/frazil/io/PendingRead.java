package dev.frazil.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/**
 * The bytes of one range, on their way or arrived. They lie between the position and the limit of a
 * heap buffer, whose array may be shared and is reused after {@link #close}.
 */
public interface PendingRead extends AutoCloseable {
  /** Returns the future bytes. It completes on an io thread, where no work may be chained. */
  CompletableFuture<ByteBuffer> future();

  /**
   * Waits for the bytes. A range that is waited for is fetched even when the budget is spent, so a
   * reader can always progress.
   */
  ByteBuffer await() throws IOException;

  /** Gives the bytes back to the budget, or cancels the read if they have not arrived. */
  @Override
  void close();
}
