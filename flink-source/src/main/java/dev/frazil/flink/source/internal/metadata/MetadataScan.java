package dev.frazil.flink.source.internal.metadata;

import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.internal.types.FlinkTypes;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.BatchScan;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One read of a metadata table.
 *
 * @param table the table that is described
 * @param snapshotId null for the current snapshot
 * @param schema the metadata table's when the job was built
 * @param projection top-level fields of that schema
 * @param filter only prunes manifests, so rows that do not match it may be read too
 */
public record MetadataScan(
    TableAccess table,
    MetadataTableType type,
    @Nullable Long snapshotId,
    Schema schema,
    Schema projection,
    Expression filter,
    long limit)
    implements Serializable {

  /** Returns a scan whose rows have the projected columns, though in the table's order. */
  BatchScan on(OpenTable open) {
    Table metadata = MetadataTableUtils.createMetadataTableInstance(open.table(), type);
    projection.columns().forEach(field -> requireUnchanged(field, metadata));
    // Iceberg reads no rows of no columns.
    List<Types.NestedField> columns =
        projection.columns().isEmpty() ? schema.columns().subList(0, 1) : projection.columns();
    BatchScan scan =
        metadata
            .newBatchScan()
            .planWith(open.planningPool())
            .filter(new ScanFilters(filter, schema, true).forFiles(metadata.schema()))
            .select(columns.stream().map(Types.NestedField::name).toList());
    return snapshotId == null ? scan : scan.useSnapshot(snapshotId);
  }

  /** Some columns follow the table's schema or specs, and their field ids are not stable. */
  private static void requireUnchanged(Types.NestedField planned, Table metadata) {
    Types.NestedField current = metadata.schema().asStruct().field(planned.name());
    if (current == null || !FlinkTypes.toFlink(current).equals(FlinkTypes.toFlink(planned))) {
      throw new IllegalStateException(
          "Column %s of %s has changed with the table's schema or partitioning. Run the statement again."
              .formatted(planned.name(), metadata.name()));
    }
  }
}
