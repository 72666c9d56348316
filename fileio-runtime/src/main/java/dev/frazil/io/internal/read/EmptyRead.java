package dev.frazil.io.internal.read;

import dev.frazil.io.PendingRead;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** A range of no bytes, which needs no request. */
final class EmptyRead implements PendingRead {
  @Override
  public CompletableFuture<ByteBuffer> future() {
    return CompletableFuture.completedFuture(await());
  }

  @Override
  public ByteBuffer await() {
    return ByteBuffer.allocate(0);
  }

  @Override
  public void close() {}
}
