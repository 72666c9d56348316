package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.split.ScanSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterable;

/**
 * The files of one snapshot, handed out a page at a time. Manifests are read side by side, but each
 * in order, so a position in each says exactly what has been handed out.
 */
final class SnapshotFiles implements SnapshotPages {
  private final Progress start;
  private final CloseableIterable<FileScanTask> plan;
  private final Iterator<FileScanTask> tasks;
  private final Map<String, Long> nextPositions;

  /** Plans the snapshot that the progress is in, and skips what it has already covered. */
  SnapshotFiles(Scans scans, Progress progress) {
    if (progress.lastFile() != null) {
      throw HistoryException.plannedOtherwise(scans.spec(), progress);
    }
    this.start = progress;
    this.plan = scans.filesAt(progress);
    this.tasks = plan.iterator();
    this.nextPositions = new HashMap<>(progress.nextPositions());
  }

  @Override
  public List<ScanSplit> next(SplitPacker packer) {
    return packer.pack(next(Planner.FILES_PER_PAGE));
  }

  /**
   * Returns up to this many more tasks. Tasks that a REST catalog has planned have no position to
   * resume from, so they all come in one page.
   */
  private List<FileScanTask> next(int files) {
    List<FileScanTask> page = new ArrayList<>();
    int taken = 0;
    while (taken < files && tasks.hasNext()) {
      FileScanTask task = tasks.next();
      String manifest = task.file().manifestLocation();
      Long position = task.file().pos();
      if (manifest == null || position == null) {
        page.add(task);
      } else if (position >= nextPositions.getOrDefault(manifest, 0L)) {
        page.add(task);
        nextPositions.put(manifest, position + 1);
        taken++;
      }
    }
    return page;
  }

  @Override
  public boolean hasMore() {
    return tasks.hasNext();
  }

  @Override
  public Progress position() {
    return start.withPositions(nextPositions);
  }

  @Override
  public void close() throws IOException {
    plan.close();
  }
}
