package dev.frazil.engine.internal.write;

import dev.frazil.engine.batch.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Groups the selected rows of a batch by partition, and keeps their order within each group. */
public final class PartitionSplit {
  private final @Nullable PartitionTransform[] fields;
  private final boolean partitioned;
  private final PartitionTuple probe;
  private final Map<PartitionTuple, Integer> groupByPartition = new HashMap<>();
  private final List<PartitionTuple> partitions = new ArrayList<>();
  private int[] groupOfRow = new int[0];
  private int[] rows = new int[0];
  private int[] ends = new int[1];

  public PartitionSplit(Schema schema, PartitionSpec spec) {
    this.fields = new PartitionTransform[spec.fields().size()];
    for (int index = 0; index < fields.length; index++) {
      PartitionField field = spec.fields().get(index);
      fields[index] = field.transform().isVoid() ? null : new PartitionTransform(schema, field);
    }
    this.partitioned = spec.isPartitioned();
    this.probe = new PartitionTuple(fields.length);
  }

  /** Splits a batch that has selected rows, and returns the number of groups. */
  public int split(Batch batch) {
    int count = batch.selectedCount();
    int[] selection = batch.selection();
    if (count > rows.length) {
      rows = new int[batch.capacity()];
      groupOfRow = new int[batch.capacity()];
      ends = new int[batch.capacity()];
    }
    partitions.clear();
    if (partitioned) {
      assignGroups(batch);
    } else {
      partitions.add(probe);
    }
    if (partitions.size() == 1) {
      System.arraycopy(selection, 0, rows, 0, count);
      ends[0] = count;
    } else {
      sortByGroup(selection, count);
    }
    return partitions.size();
  }

  public PartitionTuple partition(int group) {
    return partitions.get(group);
  }

  /** Returns the rows of all groups, each from its {@link #start} up to its {@link #end}. */
  public int[] rows() {
    return rows;
  }

  public int start(int group) {
    return group == 0 ? 0 : ends[group - 1];
  }

  public int end(int group) {
    return ends[group];
  }

  private void assignGroups(Batch batch) {
    groupByPartition.clear();
    for (int index = 0; index < batch.selectedCount(); index++) {
      for (int position = 0; position < fields.length; position++) {
        PartitionTransform field = fields[position];
        if (field != null) {
          probe.set(position, field.of(batch, batch.selection()[index]));
        }
      }
      Integer group = groupByPartition.get(probe);
      if (group == null) {
        group = partitions.size();
        partitions.add(probe.copy());
        groupByPartition.put(partitions.get(group), group);
      }
      groupOfRow[index] = group;
    }
  }

  private void sortByGroup(int[] selection, int count) {
    Arrays.fill(ends, 0, partitions.size(), 0);
    for (int index = 0; index < count; index++) {
      ends[groupOfRow[index]]++;
    }
    int start = 0;
    for (int group = 0; group < partitions.size(); group++) {
      int size = ends[group];
      ends[group] = start;
      start += size;
    }
    for (int index = 0; index < count; index++) {
      rows[ends[groupOfRow[index]]++] = selection[index];
    }
  }
}
