package dev.frazil.io.internal.write;

import dev.frazil.io.FileWrite;
import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.request.Upload;
import dev.frazil.io.internal.runtime.IoAction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The steps of one file, which one io thread at a time takes in order. */
final class QueuedWrite implements FileWrite {
  private record Step(IoAction action, int bytes, CompletableFuture<Void> done) {}

  private final WriteScheduler scheduler;
  private final String location;
  private final Upload upload;
  private final Queue<Step> steps = new ArrayDeque<>();
  private boolean scheduled;
  private @Nullable CompletableFuture<Void> closing;
  private @Nullable IOException failure;
  private boolean stored;

  QueuedWrite(WriteScheduler scheduler, String location, Upload upload) {
    this.scheduler = scheduler;
    this.location = location;
    this.upload = upload;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public CompletableFuture<Void> write(ByteBuffer bytes) throws IOException {
    if (!bytes.hasArray()) {
      throw new IllegalArgumentException(
          "Cannot write %s from a direct or read-only buffer.".formatted(location));
    }
    synchronized (this) {
      if (failure != null) {
        throw new IOException(failure.getMessage(), failure);
      }
      if (closing != null) {
        throw new IllegalStateException("Cannot write %s: it is closed.".formatted(location));
      }
    }
    byte[] array = bytes.array();
    int offset = bytes.arrayOffset() + bytes.position();
    int length = bytes.remaining();
    try {
      scheduler.reserve(length, location);
    } catch (IOException e) {
      // The file now lacks these bytes, so it must never be completed.
      giveUp(e, true);
      throw e;
    }
    return enqueue(() -> upload.write(array, offset, length), length, new CompletableFuture<>());
  }

  @Override
  public CompletableFuture<Void> close() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    synchronized (this) {
      if (closing != null) {
        return closing;
      }
      closing = done;
    }
    return enqueue(this::finish, 0, done);
  }

  private void finish() throws IOException {
    upload.finish();
    synchronized (this) {
      if (failure != null) {
        throw failure;
      }
      stored = true;
    }
    scheduler.finished(this);
  }

  @Override
  public void abort() {
    giveUp(aborted(), true);
  }

  void abortUnlessStored() {
    giveUp(aborted(), false);
  }

  private IOException aborted() {
    return new IOException("The write of %s was aborted.".formatted(location));
  }

  private void giveUp(IOException reason, boolean evenIfStored) {
    synchronized (this) {
      if (failure != null || (stored && !evenIfStored)) {
        return;
      }
      failure = reason;
    }
    upload.cancel();
    // Any step of a failed file cleans up.
    enqueue(() -> {}, 0, new CompletableFuture<>());
  }

  private CompletableFuture<Void> enqueue(
      IoAction action, int bytes, CompletableFuture<Void> done) {
    boolean idle;
    synchronized (this) {
      steps.add(new Step(action, bytes, done));
      idle = !scheduled;
      scheduled = true;
    }
    if (idle) {
      scheduler.schedule(this);
    }
    return done;
  }

  /** Runs the queued steps. Never throws. */
  void drain() {
    for (Step step = nextStep(); step != null; step = nextStep()) {
      IOException failed = run(step.action());
      scheduler.release(step.bytes());
      if (failed == null) {
        step.done().complete(null);
      } else {
        step.done().completeExceptionally(failed);
      }
    }
  }

  private synchronized @Nullable Step nextStep() {
    Step step = steps.poll();
    scheduled = step != null;
    return step;
  }

  private @Nullable IOException run(IoAction action) {
    IOException failed = failure();
    if (failed == null) {
      try {
        action.run();
        return null;
      } catch (Throwable e) {
        failed = failWith(Requests.asIoException("write", location, e));
      }
    }
    try {
      upload.discard();
    } catch (Error e) {
      failed.addSuppressed(e);
    }
    scheduler.finished(this);
    return failed;
  }

  private synchronized @Nullable IOException failure() {
    return failure;
  }

  private synchronized IOException failWith(IOException e) {
    if (failure == null) {
      failure = e;
    }
    return failure;
  }
}
