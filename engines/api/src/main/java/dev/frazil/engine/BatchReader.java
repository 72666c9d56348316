package dev.frazil.engine;

import dev.frazil.engine.batch.Batch;
import java.io.Closeable;
import java.io.IOException;

/** The rows of one {@link FileScan}, decoded on the caller's thread in the order of the file. */
public interface BatchReader extends Closeable {
  /**
   * Asks storage for whatever has become known to be needed, without waiting. It is called now and
   * then while the file awaits its turn. A failure is kept for {@link #next}.
   */
  default void prefetch() {}

  /**
   * Resets the batch, whose schema is the scan's projection, and fills it with the next rows and
   * their first position. The selection may be empty. The content stays valid until the batch is
   * reset, whatever becomes of this reader.
   *
   * @return false if no rows are left
   */
  boolean next(Batch batch) throws IOException;

  /**
   * Returns true if every selected row of the last batch is known to match the scan's filter, which
   * then is not evaluated again.
   */
  default boolean filteredExactly() {
    return false;
  }
}
