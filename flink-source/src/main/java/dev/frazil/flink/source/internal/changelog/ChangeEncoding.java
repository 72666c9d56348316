package dev.frazil.flink.source.internal.changelog;

import dev.frazil.flink.source.internal.reader.RowMapping;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.binary.BinaryRowData;

/** Labels each row that a reader emits with its key's bucket and with what its split means. */
record ChangeEncoding(ChangeLayout layout) implements RowMapping<RowChange> {
  /**
   * More than a job can have subtasks, and enough for one bucket of any commit to fit the heap.
   * Held rows are stored by bucket, so this cannot change.
   */
  private static final int BUCKETS = 1 << 18;

  @Override
  public TypeInformation<RowChange> producedType() {
    return RowChange.TYPE;
  }

  @Override
  public Mapper<RowChange> open(ClassLoader userCode) {
    BinaryRows rows = new BinaryRows(layout);
    return (row, change) -> {
      BinaryRowData binary = rows.binary(row);
      int hash = (rows.hasKey() ? rows.key(row) : binary).hashCode();
      return new RowChange(Math.floorMod(hash, BUCKETS), change, BinaryRows.bytes(binary));
    };
  }
}
