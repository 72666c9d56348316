package dev.frazil.flink.source.internal.changelog;

import dev.frazil.flink.source.internal.split.Change;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple5;
import org.apache.flink.api.java.typeutils.TupleTypeInfo;

/** A row that enters or leaves the table, on its way to its key's subtask. It is never stored. */
@SuppressWarnings("unchecked") // Flink's Tuple5.copy
public final class RowChange extends Tuple5<Integer, Long, Boolean, Boolean, byte[]> {
  static final TypeInformation<RowChange> TYPE =
      new TupleTypeInfo<>(
          RowChange.class,
          Types.INT,
          Types.LONG,
          Types.BOOLEAN,
          Types.BOOLEAN,
          Types.PRIMITIVE_ARRAY(Types.BYTE));

  private static final long serialVersionUID = 1L;

  /** For Flink's serializer. */
  public RowChange() {}

  RowChange(int bucket, Change change, byte[] row) {
    super(bucket, change.step(), change.removes(), change.netted(), row);
  }

  /** Returns a number that all rows of a key share. */
  Integer bucket() {
    return f0;
  }

  Change change() {
    return new Change(f1, f2, f3);
  }

  byte[] row() {
    return f4;
  }
}
