package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.split.ScanSplit;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The splits of one snapshot, a bounded number at a time. */
interface SnapshotPages extends Closeable {
  List<ScanSplit> next(SplitPacker packer);

  boolean hasMore();

  /** Returns the progress from which a new instance goes on with the next page. */
  Progress position();

  @Override
  default void close() throws IOException {}
}
