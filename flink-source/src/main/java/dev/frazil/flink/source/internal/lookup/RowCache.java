package dev.frazil.flink.source.internal.lookup;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.flink.table.data.RowData;

/** The rows of one snapshot, by key. After any failure it can only be closed. */
sealed interface RowCache extends Closeable permits FullCache, PartialCache {
  /** Moves on to a snapshot, and returns false if it has no room for that one. */
  boolean moveTo(long snapshotId) throws IOException;

  /** Returns the encoded rows that have a key. */
  List<byte[]> find(RowData key) throws IOException;
}
