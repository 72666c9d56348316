package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.scan.PlanSettings;
import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.SplitFile;
import dev.frazil.flink.source.internal.split.SplitTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.util.TableScanUtil;

/**
 * Cuts large files at row groups and packs small ones, into splits of about one size.
 *
 * @param wantedSplits how many there should be at least, if smaller ones can make it so
 */
record SplitPacker(PlanSettings settings, int wantedSplits) {
  private static final long MIN_SPLIT_BYTES = 1 << 20;

  /** Returns a packer for each of this many parts of a page. */
  SplitPacker sharedBy(int parts) {
    return new SplitPacker(settings, Math.max(1, wantedSplits / parts));
  }

  List<ScanSplit> pack(List<FileScanTask> tasks) {
    return pack(tasks, Map.of());
  }

  /** Packs tasks, of which some have {@link SplitTask#otherDeletes}. */
  List<ScanSplit> pack(List<FileScanTask> tasks, Map<DataFile, List<DeleteFile>> otherDeletes) {
    long openCost = settings.fileOpenCostBytes();
    long weight = tasks.stream().mapToLong(task -> Math.max(task.sizeBytes(), openCost)).sum();
    long splitBytes =
        Math.min(settings.splitBytes(), Math.max(MIN_SPLIT_BYTES, weight / wantedSplits));

    // A task parses its spec anew on each call.
    Map<Integer, PartitionSpec> specs = new HashMap<>();
    Map<DeleteFile, SplitFile> deletes = new HashMap<>();
    List<ScanSplit> splits = new ArrayList<>();
    for (ScanTaskGroup<FileScanTask> group :
        TableScanUtil.planTaskGroups(tasks, splitBytes, settings.splitLookback(), openCost)) {
      List<SplitTask> packed = new ArrayList<>();
      for (FileScanTask task : group.tasks()) {
        packed.add(
            SplitTask.of(
                task,
                otherDeletes.get(task.file()),
                specs.computeIfAbsent(task.file().specId(), id -> task.spec()),
                deletes));
      }
      splits.add(new ScanSplit(UUID.randomUUID().toString(), packed, 0));
    }
    return splits;
  }
}
