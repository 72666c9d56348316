package dev.frazil.benchmarks.flink;

import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.util.Collector;

/** Binary rows in one array, each after its length, so that the collector has nothing to trace. */
final class RowBlock {
  // With the array's header this fills whole G1 regions, which are never copied.
  private static final int BYTES = (4 << 20) - 64;

  private final MemorySegment memory = MemorySegmentFactory.allocateUnpooledSegment(BYTES);
  private int end;

  /** Returns false if the row does not fit. */
  boolean add(BinaryRowData row) {
    int size = row.getSizeInBytes();
    if (end + Long.BYTES + size > BYTES) {
      return false;
    }
    memory.putLong(end, size);
    end += Long.BYTES;
    BinarySegmentUtils.copyToBytes(
        row.getSegments(), row.getOffset(), memory.getArray(), end, size);
    end += size;
    return true;
  }

  void emit(int fields, Collector<RowData> out) {
    BinaryRowData row = new BinaryRowData(fields);
    MemorySegment[] segments = {memory};
    for (int position = 0; position < end; ) {
      int size = (int) memory.getLong(position);
      row.pointTo(segments, position + Long.BYTES, size);
      out.collect(row);
      position += Long.BYTES + size;
    }
  }
}
