package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * The Iceberg field behind each column that a scan hands to Flink.
 *
 * @param physical fields of the table's current schema, at any depth within structs
 * @param declared the type that Flink expects of each physical field
 */
record OutputColumns(
    String tableName,
    Schema schema,
    List<Types.NestedField> physical,
    List<LogicalType> declared,
    List<Types.NestedField> metadata) {
  /** Returns all physical columns. A compiled plan or a connector table may declare others. */
  static OutputColumns of(PlannedTable source) {
    Schema schema = source.table().schema();
    List<Types.NestedField> fields = new ArrayList<>();
    List<LogicalType> types = new ArrayList<>();
    for (Column column : source.declared().getColumns()) {
      if (column.isPhysical()) {
        Types.NestedField field = schema.asStruct().field(column.getName());
        LogicalType type = column.getDataType().getLogicalType();
        if (field == null || !fits(field, type)) {
          throw new ValidationException(
              "Table %s no longer has the column %s, or never had it. It has %s. Declare the column as it is, or plan the statement again."
                  .formatted(
                      source.name(),
                      column.asSummaryString(),
                      field == null
                          ? schema.columns().stream().map(Types.NestedField::name).toList()
                          : FlinkTypes.toFlink(field).asSummaryString()));
        }
        fields.add(field);
        types.add(type);
      }
    }
    return new OutputColumns(source.name(), schema, fields, types, List.of());
  }

  private static boolean fits(Types.NestedField field, LogicalType declared) {
    try {
      DeclaredValues.conversion(FlinkTypes.toFlink(field), declared, field.name());
      return true;
    } catch (IllegalArgumentException mismatch) {
      return false;
    }
  }

  OutputColumns project(int[][] paths) {
    return new OutputColumns(
        tableName,
        schema,
        Arrays.stream(paths).map(this::fieldAt).toList(),
        Arrays.stream(paths).map(this::declaredAt).toList(),
        metadata);
  }

  OutputColumns withMetadata(Table table, List<String> keys) {
    return new OutputColumns(
        tableName,
        schema,
        physical,
        declared,
        keys.stream().map(key -> MetadataColumns.metadataColumn(table, key)).toList());
  }

  /** Returns how the stored values of one of {@link #all} become the declared ones. */
  DeclaredValues.Conversion conversion(int position) {
    if (position >= physical.size()) {
      return DeclaredValues.NONE;
    }
    Types.NestedField field = physical.get(position);
    return DeclaredValues.conversion(
        FlinkTypes.toFlink(field),
        declared.get(position),
        "Column %s of table %s".formatted(schema.findColumnName(field.fieldId()), tableName));
  }

  /** Returns whether Flink sees every value as it is stored. */
  boolean isAsStored() {
    return IntStream.range(0, physical.size())
        .allMatch(position -> conversion(position).equals(DeclaredValues.NONE));
  }

  /** Returns whether each column is declared with exactly the type of its field. */
  boolean hasStoredTypes() {
    return Arrays.asList(types())
        .equals(all().stream().map(field -> FlinkTypes.toFlink(field).copy(true)).toList());
  }

  /** Returns the type of each of {@link #all} in the rows that Flink gets. */
  LogicalType[] types() {
    return Stream.concat(declared.stream(), metadata.stream().map(FlinkTypes::toFlink))
        .map(type -> type.copy(true))
        .toArray(LogicalType[]::new);
  }

  List<Types.NestedField> all() {
    return Stream.concat(physical.stream(), metadata.stream()).toList();
  }

  /** Returns whether rows of {@link #projection} are what Flink expects, as they are. */
  boolean isFlat() {
    return isAsStored()
        && ids().size() == physical.size()
        && physical.stream().allMatch(field -> schema.asStruct().field(field.fieldId()) != null);
  }

  /** Returns what to read. A struct keeps only the fields that are asked for. */
  Schema projection() {
    List<Types.NestedField> fields =
        new ArrayList<>(isFlat() ? physical : TypeUtil.select(schema, ids()).columns());
    fields.addAll(metadata);
    return new Schema(fields);
  }

  private Set<Integer> ids() {
    return physical.stream().map(Types.NestedField::fieldId).collect(Collectors.toSet());
  }

  private LogicalType declaredAt(int[] path) {
    LogicalType type = declared.get(path[0]);
    for (int depth = 1; depth < path.length; depth++) {
      type = type.getChildren().get(path[depth]);
    }
    return type;
  }

  private Types.NestedField fieldAt(int[] path) {
    Types.NestedField field = physical.get(path[0]);
    for (int depth = 1; depth < path.length; depth++) {
      field = field.type().asStructType().fields().get(path[depth]);
    }
    return field;
  }
}
