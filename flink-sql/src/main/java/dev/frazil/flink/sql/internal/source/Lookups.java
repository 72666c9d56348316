package dev.frazil.flink.sql.internal.source;

import dev.frazil.engine.ScanEngine;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.source.internal.lookup.CacheSettings;
import dev.frazil.flink.source.internal.lookup.LookupSpec;
import dev.frazil.flink.source.internal.lookup.TableLookup;
import dev.frazil.flink.source.internal.scan.RowChoice;
import dev.frazil.flink.source.internal.scan.SnapshotChoice;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** Makes the function of a lookup join from what the planner has pushed into its table. */
final class Lookups {
  private Lookups() {}

  static LookupFunctionProvider provider(
      PlannedTable source, OutputColumns columns, List<Expression> filters, int[][] keyPaths) {
    Map<String, String> given = new HashMap<>(source.given());
    given.put(ReadOptions.CASE_SENSITIVE.key(), "true");
    Table table = source.table();
    Options options =
        Options.of(given, source.flinkConfig()).withTableProperties(table.properties());
    SnapshotChoice snapshots = SnapshotChoice.of(options);
    SnapshotName snapshot = snapshotName(source, snapshots);
    snapshot.resolve(table);
    Schema projection = columns.projection();
    RowChoice rows =
        RowChoice.of(
            table,
            snapshots.schema(table),
            (any, schema, caseSensitive) -> projection,
            filters.stream().reduce(Expressions.alwaysTrue(), Expressions::and),
            options);
    if (rows.limit() != RowChoice.NO_LIMIT) {
      throw refused(source, "the option " + ReadOptions.LIMIT.key());
    }
    String engine = options.get(ReadOptions.ENGINE);
    EngineChoice.of(ScanEngine.class, engine);
    return LookupFunctionProvider.of(
        new TableLookup(
            new LookupSpec(
                TableAccess.of(source.loader(), options, null).pinnedTo(table),
                snapshot,
                rows,
                new FlattenFields(projection, columns),
                RowType.of(columns.types()),
                Arrays.stream(keyPaths).map(path -> key(columns, rows.schema(), path[0])).toList(),
                CacheSettings.of(options),
                engine)));
  }

  /** A table whose properties make scans endless can be looked up too. */
  private static SnapshotName snapshotName(PlannedTable source, SnapshotChoice snapshots) {
    if (snapshots instanceof SnapshotChoice.Whole whole) {
      return whole.snapshot();
    }
    if (snapshots instanceof SnapshotChoice.Follow follow) {
      return follow.branch();
    }
    throw refused(source, "a start or an end snapshot");
  }

  private static LookupSpec.KeyColumn key(OutputColumns columns, Schema read, int position) {
    Types.NestedField field = columns.all().get(position);
    boolean asStored =
        field.type().isPrimitiveType()
            && field.type().equals(read.findType(field.fieldId()))
            && columns.conversion(position).equals(DeclaredValues.NONE);
    return new LookupSpec.KeyColumn(position, asStored ? field.fieldId() : null);
  }

  private static ValidationException refused(PlannedTable source, String what) {
    return new ValidationException(
        "A lookup join reads all rows of table %s, so it cannot take %s. Remove it."
            .formatted(source.name(), what));
  }
}
