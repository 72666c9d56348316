package dev.frazil.flink.source;

import dev.frazil.flink.source.internal.reader.RowMapping;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.SerializableFunction;

/** Turns the rows of a {@link FrazilSource} into another type. */
public final class RowConverter<T> {
  private final Function<RowType, RowMapping<T>> mapping;

  private RowConverter(Function<RowType, RowMapping<T>> mapping) {
    this.mapping = mapping;
  }

  /** Applies a function, which must copy what it keeps: a row is valid only during the call. */
  public static <T> RowConverter<T> of(
      TypeInformation<T> type, SerializableFunction<RowData, T> function) {
    return new RowConverter<>(rowType -> new ByFunction<>(type, function));
  }

  /** Gives Flink's {@link Row}, with named fields and the default Java class of each SQL type. */
  public static RowConverter<Row> toRow() {
    return new RowConverter<>(rowType -> new ToRow(TypeConversions.fromLogicalToDataType(rowType)));
  }

  RowMapping<T> mapping(RowType rowType) {
    return mapping.apply(rowType);
  }

  private record ByFunction<T>(
      TypeInformation<T> producedType, SerializableFunction<RowData, T> function)
      implements RowMapping<T> {
    @Override
    public Mapper<T> open(ClassLoader userCode) {
      return (row, change) -> function.apply(row);
    }
  }

  private record ToRow(DataType type) implements RowMapping<Row> {
    @Override
    public TypeInformation<Row> producedType() {
      return ExternalTypeInfo.of(type);
    }

    @Override
    public Mapper<Row> open(ClassLoader userCode) {
      DataStructureConverter<Object, Object> converter = DataStructureConverters.getConverter(type);
      converter.open(userCode);
      return (row, change) -> (Row) converter.toExternal(row);
    }
  }
}
