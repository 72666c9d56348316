package dev.frazil.engine;

import dev.frazil.engine.batch.Batch;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Encodes one file on the caller's thread. After a failure only {@link #abort} may be called. */
public interface BatchWriter {
  /**
   * Appends the selected rows, in order, and keeps nothing of the batch. They have no null in a
   * required field.
   */
  void write(Batch batch) throws IOException;

  /** Returns about how long the file would be if it ended now. */
  long estimatedLength();

  /** Returns about how much memory the open file takes. */
  long retainedBytes();

  /** Gives back what memory it can without ending the file, at some cost to the file's layout. */
  default void releaseMemory() throws IOException {}

  /** Ends the file without waiting for storage. It is stored whole if the future succeeds. */
  CompletableFuture<WrittenFile> finish() throws IOException;

  /** Gives the file up, finished or not, and removes what was stored of it. */
  void abort();
}
