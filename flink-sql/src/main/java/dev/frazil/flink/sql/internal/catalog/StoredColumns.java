package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.change.AddressColumn;
import dev.frazil.flink.sql.internal.layout.ColumnPaths;
import dev.frazil.flink.sql.internal.source.MetadataKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.WatermarkSpec;
import org.apache.flink.table.expressions.SqlCallExpression;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.types.Types;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what Iceberg's schema cannot hold in table properties, {@code frazil.column.*}.
 *
 * <p>Version 1, which has no version property, holds METADATA columns, and which maps were declared
 * as multisets, which Flink cannot cast to maps. Version 2 adds computed columns and the watermark,
 * and is marked only on tables that have them.
 */
public final class StoredColumns {
  static final String PREFIX = "frazil.column.";
  private static final Logger LOG = LoggerFactory.getLogger(StoredColumns.class);
  private static final String VERSION = PREFIX + "version";
  private static final String LATEST = "2";
  private static final String WATERMARK = PREFIX + "watermark";
  private static final String NAME = ".name";
  private static final String TYPE = ".type";
  private static final String METADATA = ".metadata";
  private static final String MULTISET = ".multiset";
  private static final String COMMENT = ".comment";
  private static final String EXPRESSION = ".expression";
  private static final Pattern VIRTUAL_COLUMN =
      Pattern.compile(Pattern.quote(PREFIX) + "(0|[1-9]\\d{0,8})\\.(metadata|expression)");

  private StoredColumns() {}

  /** Makes a transaction's properties describe a definition, once its field ids are settled. */
  public static void store(Transaction transaction, ResolvedSchema definition) {
    Map<String, String> stored = new HashMap<>(transaction.table().properties());
    stored.keySet().removeIf(key -> !key.startsWith(PREFIX));
    Map<String, String> wanted = properties(definition, transaction.table().schema());
    if (!wanted.equals(stored)) {
      UpdateProperties update = transaction.updateProperties();
      wanted.forEach(update::set);
      stored.keySet().stream().filter(key -> !wanted.containsKey(key)).forEach(update::remove);
      update.commit();
    }
  }

  /** Refuses a METADATA column that no scan can fill. */
  public static void checkMetadata(ResolvedSchema definition) {
    for (Column declared : definition.getColumns()) {
      if (declared instanceof Column.MetadataColumn column
          && !(column.isVirtual() && MetadataKeys.ALL.contains(keyOf(column)))) {
        throw new IllegalArgumentException(
            "Column %s must be METADATA VIRTUAL, from one of %s."
                .formatted(column.getName(), MetadataKeys.ALL));
      }
    }
  }

  static Map<String, String> properties(
      ResolvedSchema definition, org.apache.iceberg.Schema schema) {
    checkMetadata(definition);
    Map<String, String> properties = new HashMap<>();
    List<String> expressions = new ArrayList<>();
    for (int position = 0; position < definition.getColumnCount(); position++) {
      Column declared = definition.getColumns().get(position);
      LogicalType type = declared.getDataType().getLogicalType();
      String prefix = PREFIX + position;
      if (declared instanceof Column.MetadataColumn column) {
        properties.put(prefix + TYPE, type.asSerializableString());
        properties.put(prefix + METADATA, keyOf(column));
      } else if (declared instanceof Column.ComputedColumn column) {
        properties.put(prefix + EXPRESSION, sqlOf(column));
        expressions.add(sqlOf(column));
      } else if (type instanceof MultisetType) {
        properties.put(prefix + MULTISET, declared.getName());
      }
      if (!declared.isPhysical()) {
        properties.put(prefix + NAME, declared.getName());
        declared.getComment().ifPresent(comment -> properties.put(prefix + COMMENT, comment));
      }
    }
    for (WatermarkSpec watermark : definition.getWatermarkSpecs()) {
      String column = ColumnPaths.quoted(watermark.getRowtimeAttribute());
      String sql = watermark.getWatermarkExpression().asSerializableString();
      properties.put(WATERMARK + NAME, column);
      properties.put(WATERMARK + EXPRESSION, sql);
      expressions.addAll(List.of(column, sql));
      properties.putAll(precisions(definition, schema, watermark));
    }
    for (String sql : expressions) {
      properties.put(VERSION, LATEST);
      properties.putAll(StoredExpressions.properties(sql, schema));
    }
    return properties;
  }

  private static Map<String, String> precisions(
      ResolvedSchema definition, org.apache.iceberg.Schema schema, WatermarkSpec watermark) {
    StringBuilder sql = new StringBuilder(ColumnPaths.quoted(watermark.getRowtimeAttribute()));
    sql.append(' ').append(watermark.getWatermarkExpression().asSerializableString());
    for (Column column : definition.getColumns()) {
      if (column instanceof Column.ComputedColumn computed
          && sql.indexOf(ColumnPaths.quoted(column.getName())) >= 0) {
        sql.append(' ').append(sqlOf(computed));
      }
    }
    Set<Integer> used = new HashSet<>();
    StoredExpressions.fields(sql.toString(), schema).forEach(field -> used.add(field.fieldId()));
    Map<String, String> properties = new HashMap<>();
    for (Column column : definition.getColumns()) {
      if (column.isPhysical()) {
        properties.putAll(
            StoredPrecisions.properties(
                schema.asStruct().field(column.getName()),
                column.getDataType().getLogicalType(),
                used));
      }
    }
    return properties;
  }

  private static String keyOf(Column.MetadataColumn column) {
    return column.getMetadataKey().orElse(column.getName());
  }

  private static String sqlOf(Column.ComputedColumn column) {
    return column.getExpression().asSerializableString();
  }

  /**
   * Returns a table's columns and watermark. Other engines may have changed the physical columns
   * since: what has lost its input or its name is left out, so that the table stays usable.
   */
  static Schema.Builder describe(Table table) {
    Map<String, String> properties = table.properties();
    if (!properties.getOrDefault(VERSION, LATEST).equals(LATEST)) {
      throw new IllegalArgumentException(
          "Its property %s is %s, and this release reads up to %s. Use a later release of Frazil."
              .formatted(VERSION, properties.get(VERSION), LATEST));
    }
    List<Schema.UnresolvedColumn> columns = new ArrayList<>();
    for (Types.NestedField field : table.schema().columns()) {
      columns.add(
          new Schema.UnresolvedPhysicalColumn(
              field.name(), DataTypes.of(typeOf(field, properties)), field.doc()));
    }
    SortedMap<Integer, String> names = virtualColumns(properties);
    Set<String> lost = new HashSet<>();
    names.values().stream()
        .filter(name -> table.schema().asStruct().field(name) != null)
        .forEach(name -> lost.add(ColumnPaths.quoted(name)));
    StoredExpressions expressions = new StoredExpressions(table.schema(), properties);
    names.forEach(
        (position, name) -> {
          Optional<Schema.UnresolvedColumn> column =
              lost.contains(ColumnPaths.quoted(name))
                  ? Optional.empty()
                  : virtualColumn(properties, PREFIX + position, expressions, lost);
          if (column.isPresent()) {
            columns.add(Math.min(position, columns.size()), column.get());
          } else {
            lost.add(ColumnPaths.quoted(name));
            warnOfLoss(table, "the column " + name);
          }
        });
    AddressColumn.declareIfNeeded(columns);
    Schema.Builder schema = Schema.newBuilder().fromColumns(columns);
    if (properties.containsKey(WATERMARK + NAME)) {
      Optional<String> column = expressions.current(required(properties, WATERMARK + NAME), lost);
      Optional<String> sql =
          expressions.current(required(properties, WATERMARK + EXPRESSION), lost);
      if (column.isPresent() && sql.isPresent()) {
        schema.watermark(ColumnPaths.unquoted(column.get()), sql.get());
      } else {
        warnOfLoss(table, "its watermark");
      }
    }
    return schema;
  }

  private static void warnOfLoss(Table table, String what) {
    LOG.warn(
        "Table {} is shown without {}, since a change of its physical columns took its input or its name. Add it again with ALTER TABLE.",
        table.name(),
        what);
  }

  private static SortedMap<Integer, String> virtualColumns(Map<String, String> properties) {
    SortedMap<Integer, String> names = new TreeMap<>();
    for (String key : properties.keySet()) {
      Matcher matcher = VIRTUAL_COLUMN.matcher(key);
      if (matcher.matches()) {
        String position = matcher.group(1);
        names.put(Integer.parseInt(position), required(properties, PREFIX + position + NAME));
      }
    }
    return names;
  }

  private static Optional<Schema.UnresolvedColumn> virtualColumn(
      Map<String, String> properties,
      String prefix,
      StoredExpressions expressions,
      Set<String> lost) {
    String name = required(properties, prefix + NAME);
    String comment = properties.get(prefix + COMMENT);
    String key = properties.get(prefix + METADATA);
    if (key == null) {
      return expressions
          .current(required(properties, prefix + EXPRESSION), lost)
          .map(
              sql ->
                  new Schema.UnresolvedComputedColumn(name, new SqlCallExpression(sql), comment));
    }
    return Optional.of(
        new Schema.UnresolvedMetadataColumn(
            name,
            DataTypes.of(required(properties, prefix + TYPE)),
            key.equals(name) ? null : key,
            true,
            comment));
  }

  private static LogicalType typeOf(Types.NestedField field, Map<String, String> properties) {
    LogicalType type = StoredPrecisions.apply(field, FlinkTypes.toFlink(field), properties);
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

  private static String required(Map<String, String> properties, String key) {
    return Objects.requireNonNull(properties.get(key), () -> "The property " + key + " is missing");
  }
}
