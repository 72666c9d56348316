package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.maintenance.internal.rewrite.ManifestRewrite;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** {@code rewrite_manifests}. */
public record RewriteManifestsProcedure(Call named) implements Procedure {
  @DataTypeHint("ROW<rewritten_manifests_count INT, added_manifests_count INT>")
  public Row[] call(
      ProcedureContext context,
      @ArgumentHint(name = "table") String table,
      @ArgumentHint(name = "use_caching", isOptional = true) @Nullable Boolean useCaching,
      @ArgumentHint(name = "spec_id", isOptional = true) @Nullable Integer specId,
      @ArgumentHint(name = "sort_by", isOptional = true) @Nullable String sortBy) {
    return named.on(
        context,
        table,
        target -> {
          if (Boolean.TRUE.equals(useCaching)) {
            Arguments.refuse("use_caching", true, "it concerns Spark's executors");
          }
          ManifestRewrite rewrite =
              ManifestRewrite.of(
                  target.table(),
                  specId != null ? specId : target.table().spec().specId(),
                  Arguments.list(sortBy));
          return target.inJob(
              "Rewrite manifests of",
              target.access().planningThreads(),
              Types.ROW(Types.INT, Types.INT),
              open -> {
                ManifestRewrite.Outcome outcome = rewrite.run(open);
                return List.of(Row.of(outcome.rewritten(), outcome.added()));
              });
        });
  }
}
