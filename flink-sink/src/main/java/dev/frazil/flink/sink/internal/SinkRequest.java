package dev.frazil.flink.sink.internal;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.tables.TableAccess;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of the builder.
 *
 * @param input the type of the rows, or null if it is the table's
 * @param keyColumns the key, or none if that is the table's
 * @param overwriteFilter the rows to replace, if they are named by a filter
 */
public record SinkRequest(
    TableAccess access,
    Options options,
    @Nullable RowType input,
    List<String> keyColumns,
    @Nullable Expression overwriteFilter,
    Map<String, String> snapshotProperties) {}
