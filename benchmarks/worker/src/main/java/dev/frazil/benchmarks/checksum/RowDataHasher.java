package dev.frazil.benchmarks.checksum;

import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Hashes Flink rows, reading every field and every byte of each string as an operator would. */
public final class RowDataHasher {
  // Plain numbers, since a switch on an enum looks its case up in a table for each field.
  private static final int INT = 0;
  private static final int LONG = 1;
  private static final int DECIMAL = 2;
  private static final int STRING = 3;

  private final int[] kinds;
  private final int[] precisions;
  private final int[] scales;

  public RowDataHasher(RowType type) {
    kinds = type.getChildren().stream().mapToInt(RowDataHasher::kind).toArray();
    precisions = new int[kinds.length];
    scales = new int[kinds.length];
    for (int i = 0; i < kinds.length; i++) {
      if (type.getTypeAt(i) instanceof DecimalType decimal) {
        precisions[i] = decimal.getPrecision();
        scales[i] = decimal.getScale();
      }
    }
  }

  public long hash(RowData row) {
    long hash = RowHash.SEED;
    for (int i = 0; i < kinds.length; i++) {
      hash = row.isNullAt(i) ? RowHash.addNull(hash) : addField(hash, row, i);
    }
    return RowHash.finish(hash);
  }

  private long addField(long hash, RowData row, int i) {
    return switch (kinds[i]) {
      case INT -> RowHash.add(hash, row.getInt(i));
      case LONG -> RowHash.add(hash, row.getLong(i));
      case DECIMAL ->
          RowHash.add(hash, row.getDecimal(i, precisions[i], scales[i]).toUnscaledLong());
      default -> addString(hash, (BinaryStringData) row.getString(i));
    };
  }

  private static long addString(long hash, BinaryStringData text) {
    MemorySegment[] segments = text.getSegments();
    int length = text.getSizeInBytes();
    return segments.length == 1 && !segments[0].isOffHeap()
        ? RowHash.add(hash, segments[0].getArray(), text.getOffset(), length)
        : RowHash.add(hash, text.toBytes(), 0, length);
  }

  private static int kind(LogicalType type) {
    if (type instanceof DecimalType decimal && DecimalData.isCompact(decimal.getPrecision())) {
      return DECIMAL;
    }
    return switch (type.getTypeRoot()) {
      case INTEGER, DATE -> INT;
      case BIGINT -> LONG;
      case VARCHAR -> STRING;
      default -> throw new IllegalArgumentException("The checksum does not cover type " + type);
    };
  }
}
