package dev.frazil.flink.internal.types;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BinaryType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Flink's types as Iceberg stores them. {@link FlinkTypes} goes the other way. */
public final class IcebergTypes {
  private static final int MICRO_DIGITS = 6;

  private int lastId;

  private IcebergTypes() {}

  /** Returns a schema with fresh field ids, the top-level ones first. */
  public static Schema toIceberg(RowType row) {
    return TypeUtil.assignIncreasingFreshIds(new Schema(new IcebergTypes().fields(row, "")));
  }

  private List<Types.NestedField> fields(RowType row, String parent) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (RowType.RowField field : row.getFields()) {
      fields.add(
          Types.NestedField.builder()
              .withId(++lastId)
              .withName(field.getName())
              .isOptional(field.getType().isNullable())
              .ofType(type(field.getType(), parent + field.getName()))
              .withDoc(field.getDescription().orElse(null))
              .build());
    }
    return fields;
  }

  private Type type(LogicalType type, String column) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> Types.BooleanType.get();
      case TINYINT, SMALLINT, INTEGER -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL ->
          Types.DecimalType.of(
              ((DecimalType) type).getPrecision(), ((DecimalType) type).getScale());
      case CHAR, VARCHAR -> Types.StringType.get();
      case BINARY -> Types.FixedType.ofLength(((BinaryType) type).getLength());
      case VARBINARY -> Types.BinaryType.get();
      case DATE -> Types.DateType.get();
      case TIME_WITHOUT_TIME_ZONE -> Types.TimeType.get();
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          ((TimestampType) type).getPrecision() > MICRO_DIGITS
              ? Types.TimestampNanoType.withoutZone()
              : Types.TimestampType.withoutZone();
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          ((LocalZonedTimestampType) type).getPrecision() > MICRO_DIGITS
              ? Types.TimestampNanoType.withZone()
              : Types.TimestampType.withZone();
      case ROW -> Types.StructType.of(fields((RowType) type, column + "."));
      case ARRAY -> list(((ArrayType) type).getElementType(), column);
      case MAP -> map(((MapType) type).getKeyType(), ((MapType) type).getValueType(), column);
      case MULTISET -> map(((MultisetType) type).getElementType(), new IntType(false), column);
      case VARIANT -> Types.VariantType.get();
      default ->
          throw new UnsupportedOperationException(
              "Column %s has the type %s, which Iceberg cannot store. Cast it to another type."
                  .formatted(column, type.asSummaryString()));
    };
  }

  private Type list(LogicalType element, String column) {
    Type elementType = type(element, column + ".element");
    return element.isNullable()
        ? Types.ListType.ofOptional(++lastId, elementType)
        : Types.ListType.ofRequired(++lastId, elementType);
  }

  private Type map(LogicalType key, LogicalType value, String column) {
    Type keyType = type(key, column + ".key");
    Type valueType = type(value, column + ".value");
    int keyId = ++lastId;
    int valueId = ++lastId;
    return value.isNullable()
        ? Types.MapType.ofOptional(keyId, valueId, keyType, valueType)
        : Types.MapType.ofRequired(keyId, valueId, keyType, valueType);
  }
}
