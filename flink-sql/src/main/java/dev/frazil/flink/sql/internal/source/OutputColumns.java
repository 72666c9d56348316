package dev.frazil.flink.sql.internal.source;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * The Iceberg field behind each column that a scan hands to Flink.
 *
 * @param physical fields of the table's current schema, at any depth within structs
 */
record OutputColumns(
    Schema schema, List<Types.NestedField> physical, List<Types.NestedField> metadata) {
  /** Returns all physical columns. A compiled plan may declare some that have changed since. */
  static OutputColumns of(PlannedTable source) {
    Schema schema = source.table().schema();
    List<Types.NestedField> fields = new ArrayList<>();
    for (Column column : source.declared().getColumns()) {
      if (column.isPhysical()) {
        Types.NestedField field = schema.asStruct().field(column.getName());
        if (field == null
            || !fits(FlinkTypes.toFlink(field), column.getDataType().getLogicalType())) {
          throw new ValidationException(
              "Table %s no longer has the column %s. Plan the statement again."
                  .formatted(source.name(), column.asSummaryString()));
        }
        fields.add(field);
      }
    }
    return new OutputColumns(schema, fields, List.of());
  }

  private static boolean fits(LogicalType stored, LogicalType declared) {
    return LogicalTypeCasts.supportsAvoidingCast(
        stored,
        declared instanceof MultisetType multiset
            ? new MapType(multiset.getElementType(), new IntType())
            : declared);
  }

  OutputColumns project(int[][] paths) {
    return new OutputColumns(schema, Arrays.stream(paths).map(this::fieldAt).toList(), metadata);
  }

  OutputColumns withMetadata(Table table, List<String> keys) {
    return new OutputColumns(
        schema,
        physical,
        keys.stream().map(key -> MetadataColumns.metadataColumn(table, key)).toList());
  }

  List<Types.NestedField> all() {
    return Stream.concat(physical.stream(), metadata.stream()).toList();
  }

  /** Returns whether rows of {@link #projection} are what Flink expects, with nothing to unnest. */
  boolean isFlat() {
    return ids().size() == physical.size()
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

  private Types.NestedField fieldAt(int[] path) {
    Types.NestedField field = physical.get(path[0]);
    for (int depth = 1; depth < path.length; depth++) {
      field = field.type().asStructType().fields().get(path[depth]);
    }
    return field;
  }
}
