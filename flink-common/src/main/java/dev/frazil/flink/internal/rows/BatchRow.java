package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.Batch;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.variant.Variant;
import org.apache.iceberg.types.Types;

/**
 * A movable view of one row of a batch. The row and what its getters return are valid until the
 * batch is reset; Flink copies a record before it keeps one.
 */
public final class BatchRow implements RowData {
  private final ColumnView[] columns;
  private int row;
  private RowKind kind = RowKind.INSERT;

  BatchRow(ColumnView[] columns, int row) {
    this.columns = columns;
    this.row = row;
  }

  /** Returns a view of a batch's first columns. */
  public static BatchRow over(Batch batch, int columnCount) {
    List<Types.NestedField> fields = batch.schema().columns();
    ColumnView[] columns = new ColumnView[columnCount];
    Arrays.setAll(columns, i -> new ColumnView(batch.column(i), fields.get(i).type()));
    return new BatchRow(columns, 0);
  }

  /** Must be called each time the batch has been filled. */
  public void refresh() {
    for (ColumnView column : columns) {
      column.refresh();
    }
  }

  public BatchRow moveTo(int row) {
    this.row = row;
    // An operator may have changed the kind of the row before. To store a reference costs the
    // collector's write barrier, so it is not done for each row.
    if (kind != RowKind.INSERT) {
      kind = RowKind.INSERT;
    }
    return this;
  }

  @Override
  public int getArity() {
    return columns.length;
  }

  @Override
  public RowKind getRowKind() {
    return kind;
  }

  @Override
  public void setRowKind(RowKind kind) {
    this.kind = kind;
  }

  @Override
  public boolean isNullAt(int index) {
    return columns[index].isNull(row);
  }

  @Override
  public boolean getBoolean(int index) {
    return columns[index].booleanAt(row);
  }

  @Override
  public int getInt(int index) {
    return columns[index].intAt(row);
  }

  @Override
  public long getLong(int index) {
    return columns[index].longAt(row);
  }

  @Override
  public float getFloat(int index) {
    return columns[index].floatAt(row);
  }

  @Override
  public double getDouble(int index) {
    return columns[index].doubleAt(row);
  }

  @Override
  public StringData getString(int index) {
    return columns[index].stringAt(row);
  }

  @Override
  public DecimalData getDecimal(int index, int precision, int scale) {
    return columns[index].decimalAt(row, precision, scale);
  }

  @Override
  public TimestampData getTimestamp(int index, int precision) {
    return columns[index].timestampAt(row);
  }

  @Override
  public byte[] getBinary(int index) {
    return columns[index].binaryAt(row);
  }

  @Override
  public ArrayData getArray(int index) {
    return columns[index].arrayAt(row);
  }

  @Override
  public MapData getMap(int index) {
    return columns[index].mapAt(row);
  }

  @Override
  public RowData getRow(int index, int fieldCount) {
    return columns[index].rowAt(row);
  }

  @Override
  public Variant getVariant(int index) {
    return columns[index].variantAt(row);
  }

  @Override
  public byte getByte(int index) {
    throw neverReadAs("TINYINT");
  }

  @Override
  public short getShort(int index) {
    throw neverReadAs("SMALLINT");
  }

  @Override
  public <T> RawValueData<T> getRawValue(int index) {
    throw neverReadAs("RAW");
  }

  static UnsupportedOperationException neverReadAs(String type) {
    return new UnsupportedOperationException("No Iceberg column is read as " + type);
  }
}
