package dev.frazil.flink.sink.internal;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** Turns Flink's external rows into internal ones, of the same kind. */
public final class InternalRows extends RichMapFunction<Row, RowData> {
  private static final long serialVersionUID = 1L;

  private final DataStructureConverter<Object, Object> converter;

  public InternalRows(DataType type) {
    this.converter = DataStructureConverters.getConverter(type);
  }

  @Override
  public void open(OpenContext context) {
    converter.open(getRuntimeContext().getUserCodeClassLoader());
  }

  @Override
  public RowData map(Row row) {
    return (RowData) converter.toInternal(row);
  }
}
