package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.source.MetadataKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.iceberg.types.Types;

/**
 * Keeps what Iceberg's schema cannot hold in table properties, {@code frazil.column.POSITION.*}:
 * METADATA columns, and which maps were declared as multisets, which Flink cannot cast to maps.
 */
final class StoredColumns {
  static final String PREFIX = "frazil.column.";
  private static final String NAME = ".name";
  private static final String TYPE = ".type";
  private static final String METADATA = ".metadata";
  private static final String MULTISET = ".multiset";
  private static final String COMMENT = ".comment";
  private static final Pattern METADATA_PROPERTY =
      Pattern.compile(Pattern.quote(PREFIX) + "(0|[1-9]\\d{0,8})" + Pattern.quote(METADATA));

  private StoredColumns() {}

  static Map<String, String> properties(ResolvedSchema schema) {
    Map<String, String> properties = new HashMap<>();
    for (int position = 0; position < schema.getColumnCount(); position++) {
      Column declared = schema.getColumns().get(position);
      if (declared.getDataType().getLogicalType() instanceof MultisetType) {
        properties.put(PREFIX + position + MULTISET, declared.getName());
      }
      if (declared instanceof Column.MetadataColumn column) {
        String key = column.getMetadataKey().orElse(column.getName());
        if (!MetadataKeys.ALL.contains(key) || !column.isVirtual()) {
          throw new IllegalArgumentException(
              "Column %s must be METADATA VIRTUAL, from one of %s."
                  .formatted(column.getName(), MetadataKeys.ALL));
        }
        String prefix = PREFIX + position;
        properties.put(prefix + NAME, column.getName());
        properties.put(prefix + TYPE, column.getDataType().getLogicalType().asSerializableString());
        properties.put(prefix + METADATA, key);
        column.getComment().ifPresent(comment -> properties.put(prefix + COMMENT, comment));
      }
    }
    return properties;
  }

  /** Returns a physical column's type. */
  static LogicalType typeOf(Types.NestedField field, Map<String, String> properties) {
    LogicalType type = FlinkTypes.toFlink(field);
    if (type instanceof MapType map
        && map.getValueType().equals(new IntType(false))
        && properties.entrySet().stream()
            .filter(property -> property.getKey().startsWith(PREFIX))
            .anyMatch(
                property ->
                    property.getKey().endsWith(MULTISET)
                        && property.getValue().equals(field.name()))) {
      return new MultisetType(map.isNullable(), map.getKeyType());
    }
    return type;
  }

  /** Adds the METADATA columns to the physical ones, which other engines may have changed since. */
  static void insert(Map<String, String> properties, List<Schema.UnresolvedColumn> columns) {
    SortedSet<Integer> positions = new TreeSet<>();
    for (String key : properties.keySet()) {
      Matcher matcher = METADATA_PROPERTY.matcher(key);
      if (matcher.matches()) {
        positions.add(Integer.parseInt(matcher.group(1)));
      }
    }
    for (int position : positions) {
      String prefix = PREFIX + position;
      String name = required(properties, prefix + NAME);
      String key = required(properties, prefix + METADATA);
      if (columns.stream().noneMatch(column -> column.getName().equals(name))) {
        columns.add(
            Math.min(position, columns.size()),
            new Schema.UnresolvedMetadataColumn(
                name,
                DataTypes.of(required(properties, prefix + TYPE)),
                key.equals(name) ? null : key,
                true,
                properties.get(prefix + COMMENT)));
      }
    }
  }

  private static String required(Map<String, String> properties, String key) {
    return Objects.requireNonNull(properties.get(key), () -> "The property " + key + " is missing");
  }
}
