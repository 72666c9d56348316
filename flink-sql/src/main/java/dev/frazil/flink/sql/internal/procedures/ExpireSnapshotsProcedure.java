package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.maintenance.internal.cleanup.RequestedCleanup;
import dev.frazil.flink.maintenance.internal.cleanup.RequestedCleanup.Kind;
import dev.frazil.flink.maintenance.internal.plan.CleanupEffort;
import dev.frazil.flink.maintenance.internal.plan.ExpirySettings;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.source.internal.scan.SnapshotName;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.types.Row;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** {@code expire_snapshots}. */
public record ExpireSnapshotsProcedure(Call named) implements Procedure {
  @DataTypeHint(
      "ROW<deleted_data_files_count BIGINT, deleted_position_delete_files_count BIGINT,"
          + " deleted_equality_delete_files_count BIGINT, deleted_manifest_files_count BIGINT,"
          + " deleted_manifest_lists_count BIGINT, deleted_statistics_files_count BIGINT>")
  public Row[] call(
      ProcedureContext context,
      @ArgumentHint(name = "table") String table,
      @ArgumentHint(name = "older_than", isOptional = true) @Nullable LocalDateTime olderThan,
      @ArgumentHint(name = "retain_last", isOptional = true) @Nullable Integer retainLast,
      @ArgumentHint(name = "max_concurrent_deletes", isOptional = true)
          @Nullable Integer maxConcurrentDeletes,
      @ArgumentHint(name = "stream_results", isOptional = true) @Nullable Boolean streamResults,
      @ArgumentHint(name = "snapshot_ids", isOptional = true) @Nullable String snapshotIds,
      @ArgumentHint(name = "clean_expired_metadata", isOptional = true)
          @Nullable Boolean cleanMetadata) {
    return named.on(
        context,
        table,
        target -> {
          Arguments.refuseSparkTuning(maxConcurrentDeletes, streamResults);
          if (retainLast != null && retainLast < 1) {
            throw new IllegalArgumentException("the argument retain_last must be at least 1.");
          }
          MaintenancePlan.requireOwnFiles(target.table());
          ExpirySettings defaults = ExpirySettings.of(target.options(Map.of()), null);
          Instant defaultTime =
              defaults.maxAge() == null ? null : Instant.now().minus(defaults.maxAge());
          Expiry expiry =
              new Expiry(
                  olderThan != null ? target.instant(olderThan) : defaultTime,
                  retainLast != null ? retainLast : defaults.retainLast(),
                  Arguments.list(snapshotIds).stream()
                      .map(id -> existing(target.table(), id))
                      .toList(),
                  Boolean.TRUE.equals(cleanMetadata),
                  defaults.effort());
          TypeInformation<?>[] counts = new TypeInformation<?>[Kind.values().length];
          Arrays.fill(counts, Types.LONG);
          return target.inJob(
              "Expire snapshots of", defaults.effort().threads(), Types.ROW(counts), expiry);
        });
  }

  private static long existing(Table table, String id) {
    try {
      return new SnapshotName.Id(Long.parseLong(id)).resolve(table).snapshotId();
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "the argument snapshot_ids must be numbers such as '1, 2', got '%s'.".formatted(id), e);
    }
  }

  /** Where a value is null, the table's property holds. */
  private record Expiry(
      @Nullable Instant olderThan,
      @Nullable Integer retainLast,
      List<Long> snapshotIds,
      boolean cleanMetadata,
      CleanupEffort effort)
      implements Target.Work {

    @Override
    public List<Row> run(OpenTable open) {
      Map<Kind, Long> counts = RequestedCleanup.expire(open, effort, this::choose);
      return List.of(
          Row.of(Stream.of(Kind.values()).map(kind -> counts.getOrDefault(kind, 0L)).toArray()));
    }

    private void choose(ExpireSnapshots expiry) {
      expiry.cleanExpiredMetadata(cleanMetadata);
      snapshotIds.forEach(expiry::expireSnapshotId);
      if (olderThan != null) {
        expiry.expireOlderThan(olderThan.toEpochMilli());
      }
      if (retainLast != null) {
        expiry.retainLast(retainLast);
      }
    }
  }
}
