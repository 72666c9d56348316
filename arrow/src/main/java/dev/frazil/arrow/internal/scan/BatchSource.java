package dev.frazil.arrow.internal.scan;

import java.io.IOException;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Where a reader's batches come from. */
interface BatchSource {
  /** Returns the next batch, or null at the end. The caller has released the one before. */
  @Nullable ArrowRecordBatch next() throws IOException;
}
