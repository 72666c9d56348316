package dev.frazil.flink.internal.rows;

import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.variant.Variant;

/** A view of the elements of one list, or of the keys or values of one map. */
record BatchArray(ColumnView column, int start, int size) implements ArrayData {

  @Override
  public boolean isNullAt(int index) {
    return column.isNull(start + index);
  }

  @Override
  public boolean getBoolean(int index) {
    return column.booleanAt(start + index);
  }

  @Override
  public int getInt(int index) {
    return column.intAt(start + index);
  }

  @Override
  public long getLong(int index) {
    return column.longAt(start + index);
  }

  @Override
  public float getFloat(int index) {
    return column.floatAt(start + index);
  }

  @Override
  public double getDouble(int index) {
    return column.doubleAt(start + index);
  }

  @Override
  public StringData getString(int index) {
    return column.stringAt(start + index);
  }

  @Override
  public DecimalData getDecimal(int index, int precision, int scale) {
    return column.decimalAt(start + index, precision, scale);
  }

  @Override
  public TimestampData getTimestamp(int index, int precision) {
    return column.timestampAt(start + index);
  }

  @Override
  public byte[] getBinary(int index) {
    return column.binaryAt(start + index);
  }

  @Override
  public ArrayData getArray(int index) {
    return column.arrayAt(start + index);
  }

  @Override
  public MapData getMap(int index) {
    return column.mapAt(start + index);
  }

  @Override
  public RowData getRow(int index, int fieldCount) {
    return column.rowAt(start + index);
  }

  @Override
  public Variant getVariant(int index) {
    return column.variantAt(start + index);
  }

  @Override
  public byte getByte(int index) {
    throw BatchRow.neverReadAs("TINYINT");
  }

  @Override
  public short getShort(int index) {
    throw BatchRow.neverReadAs("SMALLINT");
  }

  @Override
  public <T> RawValueData<T> getRawValue(int index) {
    throw BatchRow.neverReadAs("RAW");
  }

  @Override
  public boolean[] toBooleanArray() {
    boolean[] values = new boolean[size];
    for (int i = 0; i < size; i++) {
      values[i] = column.booleanAt(nonNull(i));
    }
    return values;
  }

  @Override
  public int[] toIntArray() {
    int[] values = new int[size];
    for (int i = 0; i < size; i++) {
      values[i] = column.intAt(nonNull(i));
    }
    return values;
  }

  @Override
  public long[] toLongArray() {
    long[] values = new long[size];
    for (int i = 0; i < size; i++) {
      values[i] = column.longAt(nonNull(i));
    }
    return values;
  }

  @Override
  public float[] toFloatArray() {
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = column.floatAt(nonNull(i));
    }
    return values;
  }

  @Override
  public double[] toDoubleArray() {
    double[] values = new double[size];
    for (int i = 0; i < size; i++) {
      values[i] = column.doubleAt(nonNull(i));
    }
    return values;
  }

  @Override
  public byte[] toByteArray() {
    throw BatchRow.neverReadAs("TINYINT");
  }

  @Override
  public short[] toShortArray() {
    throw BatchRow.neverReadAs("SMALLINT");
  }

  private int nonNull(int index) {
    if (isNullAt(index)) {
      throw new IllegalStateException("An array that holds null has no primitive form");
    }
    return start + index;
  }
}
