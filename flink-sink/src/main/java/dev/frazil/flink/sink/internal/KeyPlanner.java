package dev.frazil.flink.sink.internal;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.options.WriteOptions.UpsertDeletes;
import dev.frazil.flink.sink.internal.keys.KeyRouting;
import dev.frazil.flink.sink.internal.upsert.KeyedPlan;
import dev.frazil.flink.sink.internal.upsert.KeyedPlan.OldRows;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles a sink's key, and how the rows that it replaces are found. */
final class KeyPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(KeyPlanner.class);
  private static final Set<Type.TypeID> UNFIT =
      Set.of(Type.TypeID.FLOAT, Type.TypeID.DOUBLE, Type.TypeID.UNKNOWN);

  private final Table table;
  private final Options options;
  private final List<Integer> fieldIds;

  /** Takes the named columns for the key, or without any the table's identifier fields. */
  KeyPlanner(Table table, Options options, List<String> columns) {
    this.table = table;
    this.options = options;
    this.fieldIds =
        (columns.isEmpty()
                ? table.schema().identifierFieldIds().stream()
                : columns.stream().map(this::idOf))
            .distinct()
            .sorted()
            .toList();
  }

  List<Integer> fieldIds() {
    return fieldIds;
  }

  private int idOf(String column) {
    Types.NestedField field = table.schema().findField(column);
    if (field == null) {
      throw invalid(
          "it has no column '%s' for the key. Its columns are %s"
              .formatted(
                  column, table.schema().columns().stream().map(Types.NestedField::name).toList()));
    }
    if (!field.type().isPrimitiveType()
        || UNFIT.contains(field.type().typeId())
        || table.schema().accessorForField(field.fieldId()) == null) {
      throw invalid(
          "column '%s' cannot be in a key, which takes only primitive columns outside lists and maps, and no FLOAT or DOUBLE"
              .formatted(column));
    }
    return field.fieldId();
  }

  /** Returns nothing for a sink without a key. */
  Optional<KeyedPlan> plan(RowType input, boolean commitsRepeatedly) {
    boolean upserts = options.get(WriteOptions.UPSERT);
    if (fieldIds.isEmpty()) {
      if (upserts) {
        throw invalid(
            "%s (or %s) is true, but there is no key. Give the table a primary key, or the sink equalityFieldColumns"
                .formatted(WriteOptions.UPSERT.key(), TableProperties.UPSERT_ENABLED));
      }
      return Optional.empty();
    }
    if (TableUtil.formatVersion(table) == 1) {
      throw invalid(
          "it is written by the key %s, which needs deletes, and format version 1 has none. Set its property format-version to 2 or 3"
              .formatted(names()));
    }
    names().forEach(name -> requireIn(input, name));
    return Optional.of(
        new KeyedPlan(
            new KeyRouting(fieldIds, routesByPartition() ? table.spec() : null),
            upserts,
            oldRows(commitsRepeatedly),
            options.get(WriteOptions.BRANCH),
            options.find(WriteOptions.MANIFESTS_LOCATION).orElse(null)));
  }

  /** A column that the input lacks would give every row the same value. */
  private void requireIn(RowType input, String column) {
    if (!has(input, "", column)) {
      throw invalid("the input lacks the key's column '%s'. Add it".formatted(column));
    }
  }

  private static boolean has(LogicalType type, String prefix, String column) {
    return LogicalTypeChecks.isCompositeType(type)
        && IntStream.range(0, type.getChildren().size())
            .anyMatch(
                index -> {
                  String name = prefix + LogicalTypeChecks.getFieldNames(type).get(index);
                  return name.equals(column)
                      || has(type.getChildren().get(index), name + ".", column);
                });
  }

  private boolean routesByPartition() {
    DistributionMode mode = options.get(WriteOptions.DISTRIBUTION_MODE);
    if (mode == DistributionMode.NONE
        || (mode == DistributionMode.HASH && table.spec().isUnpartitioned())) {
      return false;
    }
    if (mode == DistributionMode.HASH && KeyRouting.determines(fieldIds, table.spec())) {
      return true;
    }
    LOG.warn(
        "Rows for table {} go to writers by the key {}, since under distribution mode {} the changes of one key could reach several",
        table.name(),
        names(),
        mode.modeName());
    return false;
  }

  private OldRows oldRows(boolean commitsRepeatedly) {
    if (options.get(WriteOptions.OVERWRITE)) {
      return OldRows.BY_COMMITTER;
    }
    if (options.get(WriteOptions.UPSERT_DELETES) == UpsertDeletes.POSITION) {
      return commitsRepeatedly ? OldRows.BY_INDEX : OldRows.BY_COMMITTER;
    }
    if (!KeyRouting.determines(fieldIds, table.spec())) {
      throw invalid(
          "an equality delete reaches one partition, and the key %s does not hold the sources of %s. Add them to the key, or set %s to position"
              .formatted(names(), table.spec().fields(), WriteOptions.UPSERT_DELETES.key()));
    }
    return OldRows.BY_READERS;
  }

  private List<String> names() {
    return fieldIds.stream().map(table.schema()::findColumnName).toList();
  }

  private IllegalArgumentException invalid(String reason) {
    return new IllegalArgumentException(
        "Cannot write to table %s: %s.".formatted(table.name(), reason));
  }
}
