package dev.frazil.vectorized.internal.read;

import dev.frazil.vectorized.internal.read.file.RowGroupInfo;
import dev.frazil.vectorized.internal.read.file.Spans;
import java.util.List;

/** The rows to read of one row group, and a chunk for each leaf that is read. */
record RowGroupPlan(RowGroupInfo group, Spans rows, List<ChunkPlan> chunks) {
  /** Returns how many average rows take this many bytes once decoded, and at least 1. */
  int rowsIn(long bytes) {
    double total = 0;
    for (ChunkPlan chunk : chunks) {
      total += chunk.decodedBytes();
    }
    return (int) Math.max(1, bytes / Math.max(1, total / group.rowCount()));
  }
}
