package dev.frazil.benchmarks.checksum;

import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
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
  private static final int STRUCT = 4;
  private static final int LIST = 5;
  private static final int MAP = 6;

  private final int[] kinds;
  private final int[] precisions;
  private final int[] scales;

  /** For each field, the hasher of its fields, of its elements, or of its keys and values. */
  private final RowDataHasher[] inner;

  public RowDataHasher(RowType type) {
    this(type.getChildren());
  }

  private RowDataHasher(List<LogicalType> types) {
    kinds = types.stream().mapToInt(RowDataHasher::kind).toArray();
    inner =
        types.stream()
            .map(type -> new RowDataHasher(type.getChildren()))
            .toArray(RowDataHasher[]::new);
    precisions = new int[kinds.length];
    scales = new int[kinds.length];
    for (int i = 0; i < kinds.length; i++) {
      if (types.get(i) instanceof DecimalType decimal) {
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
      case STRING -> addString(hash, (BinaryStringData) row.getString(i));
      default -> RowHash.add(hash, nested(row, i));
    };
  }

  private long nested(RowData row, int i) {
    return switch (kinds[i]) {
      case STRUCT -> inner[i].hash(row.getRow(i, inner[i].kinds.length));
      case LIST -> inner[i].hashList(row.getArray(i));
      default -> inner[i].hashMap(row.getMap(i));
    };
  }

  private long hashList(ArrayData elements) {
    long hash = RowHash.SEED;
    for (int at = 0; at < elements.size(); at++) {
      hash = addElement(hash, elements, at, 0);
    }
    return RowHash.finish(hash);
  }

  /** A sum, since a map's entries have no order. */
  private long hashMap(MapData map) {
    ArrayData keys = map.keyArray();
    ArrayData values = map.valueArray();
    long sum = 0;
    for (int at = 0; at < map.size(); at++) {
      sum += RowHash.finish(addElement(addElement(RowHash.SEED, keys, at, 0), values, at, 1));
    }
    return sum;
  }

  private long addElement(long hash, ArrayData array, int at, int i) {
    if (array.isNullAt(at)) {
      return RowHash.addNull(hash);
    }
    return switch (kinds[i]) {
      case INT -> RowHash.add(hash, array.getInt(at));
      case LONG -> RowHash.add(hash, array.getLong(at));
      case DECIMAL ->
          RowHash.add(hash, array.getDecimal(at, precisions[i], scales[i]).toUnscaledLong());
      case STRING -> addString(hash, (BinaryStringData) array.getString(at));
      case STRUCT -> RowHash.add(hash, inner[i].hash(array.getRow(at, inner[i].kinds.length)));
      case LIST -> RowHash.add(hash, inner[i].hashList(array.getArray(at)));
      default -> RowHash.add(hash, inner[i].hashMap(array.getMap(at)));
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
      case ROW -> STRUCT;
      case ARRAY -> LIST;
      case MAP -> MAP;
      default -> throw new IllegalArgumentException("The checksum does not cover type " + type);
    };
  }
}
