package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.write.PartitionSplit;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.StructLikeMap;

/**
 * Tells where the rows between two barriers have gone. A partition's rows fill its files in order,
 * so a row gets a ticket, of its partition and its number there, and later trades it for an
 * address.
 */
final class Placements {
  private final PartitionSpec spec;
  private final PartitionSplit split;
  private final Map<StructLike, Partition> byTuple = new HashMap<>();
  private final List<Partition> partitions = new ArrayList<>();

  private static final class Partition {
    final int number;
    long rows;
    long placedRows;
    final Deque<int[]> laterFiles = new ArrayDeque<>();
    int file;
    long fileStart;
    long fileEnd;

    Partition(int number) {
      this.number = number;
    }
  }

  Placements(Schema schema, PartitionSpec spec) {
    this.spec = spec;
    this.split = new PartitionSplit(schema, spec);
  }

  void issueTickets(Batch written, long[] ticketsByRow) {
    int groups = written.selectedCount() == 0 ? 0 : split.split(written);
    for (int group = 0; group < groups; group++) {
      Partition partition = byTuple.get(split.partition(group));
      if (partition == null) {
        partition = new Partition(partitions.size() + 1);
        partitions.add(partition);
        byTuple.put(split.partition(group), partition);
      }
      for (int index = split.start(group); index < split.end(group); index++) {
        ticketsByRow[split.rows()[index]] = RowAddress.of(partition.number, partition.rows++);
      }
    }
  }

  /** Takes the files of all rows with tickets, in the order in which they were begun. */
  void place(List<DataFile> files, ToIntFunction<DataFile> numbers) {
    Map<StructLike, Partition> byValues = StructLikeMap.create(spec.partitionType());
    byValues.putAll(byTuple);
    for (DataFile file : files) {
      Partition partition =
          spec.isPartitioned()
              ? Objects.requireNonNull(byValues.get(file.partition()))
              : partitions.get(0);
      partition.laterFiles.add(
          new int[] {numbers.applyAsInt(file), Math.toIntExact(file.recordCount())});
      partition.placedRows += file.recordCount();
    }
    if (partitions.stream().anyMatch(partition -> partition.placedRows != partition.rows)) {
      throw new IllegalStateException("The data files do not hold the rows that went into them");
    }
  }

  /** Trades a ticket. They must come in the order in which they were issued. */
  long addressOf(long ticket) {
    Partition partition = partitions.get(RowAddress.file(ticket) - 1);
    int row = RowAddress.position(ticket);
    while (row >= partition.fileEnd) {
      int[] numberAndRows = partition.laterFiles.remove();
      partition.file = numberAndRows[0];
      partition.fileStart = partition.fileEnd;
      partition.fileEnd += numberAndRows[1];
    }
    return RowAddress.of(partition.file, row - partition.fileStart);
  }

  void clear() {
    byTuple.clear();
    partitions.clear();
  }
}
