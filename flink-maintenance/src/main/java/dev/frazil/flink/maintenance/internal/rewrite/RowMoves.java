package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.write.PartitionSplit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.StructLikeMap;
import org.roaringbitmap.RoaringBitmap;

/**
 * Notes where a part's rows go. The writer keeps the order within each partition, so it is enough
 * to know which positions of which file each partition got.
 */
final class RowMoves {
  private final PartitionSpec spec;
  private final PartitionSplit split;
  private final Map<StructLike, Deque<Copied>> byPartition = new HashMap<>();
  private int[] positions = new int[0];

  private record Copied(FileScanTask task, RoaringBitmap positions) {}

  RowMoves(Schema columns, PartitionSpec spec) {
    this.spec = spec;
    this.split = new PartitionSplit(columns, spec);
  }

  /** Takes each batch in the order in which it is written. */
  @SuppressWarnings("ReferenceEquality")
  void add(FileScanTask task, Batch batch) {
    if (positions.length < batch.selectedCount()) {
      positions = new int[batch.capacity()];
    }
    int groups = split.split(batch);
    for (int group = 0; group < groups; group++) {
      Deque<Copied> copied =
          byPartition.computeIfAbsent(split.partition(group), partition -> new ArrayDeque<>());
      if (copied.isEmpty() || copied.getLast().task() != task) {
        copied.add(new Copied(task, new RoaringBitmap()));
      }
      int count = 0;
      for (int index = split.start(group); index < split.end(group); index++) {
        // No delete that Frazil can read reaches beyond 2^31, where the cast wraps.
        positions[count++] = (int) batch.position(split.rows()[index]);
      }
      copied.getLast().positions().addN(positions, 0, count);
    }
  }

  /** Deals the rows out to the files, which are in the order in which they were begun. */
  List<Move> into(List<DataFile> written) {
    StructLikeMap<Deque<Copied>> partitions = StructLikeMap.create(spec.partitionType());
    partitions.putAll(byPartition);
    List<Move> moves = new ArrayList<>();
    for (DataFile file : written) {
      Deque<Copied> copied =
          partitions.size() == 1
              ? partitions.values().iterator().next()
              : partitions.getOrDefault(file.partition(), new ArrayDeque<>());
      for (long filled = 0; filled < file.recordCount(); ) {
        Copied next = copied.poll();
        if (next == null) {
          throw new IllegalStateException(file.location() + " has more rows than were read");
        }
        RoaringBitmap taken = next.positions();
        if (taken.getLongCardinality() > file.recordCount() - filled) {
          taken = taken.limit(Math.toIntExact(file.recordCount() - filled));
          copied.addFirst(new Copied(next.task(), RoaringBitmap.andNot(next.positions(), taken)));
        }
        taken.runOptimize();
        moves.add(new Move(next.task().file().location(), taken, file, filled));
        filled += taken.getLongCardinality();
      }
    }
    if (byPartition.values().stream().anyMatch(left -> !left.isEmpty())) {
      throw new IllegalStateException("The new files have fewer rows than were read");
    }
    return moves;
  }
}
