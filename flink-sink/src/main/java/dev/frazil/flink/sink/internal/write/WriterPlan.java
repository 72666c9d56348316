package dev.frazil.flink.sink.internal.write;

import dev.frazil.engine.internal.write.WriteSettings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/**
 * What the writers write. The schema and the spec are those of the time when the job was built:
 * files carry field ids and a spec id, so they stay right when the table changes later.
 *
 * @param propertyOverrides table properties that options replace
 */
public record WriterPlan(
    RowType input,
    Schema schema,
    PartitionSpec spec,
    FileFormat format,
    Map<String, String> propertyOverrides,
    long targetFileSizeBytes,
    long memoryBudgetBytes,
    String engine)
    implements Serializable {

  /** Returns the settings for one writer, whose file names no other writer will use. */
  public WriteSettings settings(Table table, int subtask, int attempt) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.putAll(propertyOverrides);
    return new WriteSettings(
        schema,
        spec,
        format,
        properties,
        targetFileSizeBytes,
        memoryBudgetBytes,
        engine,
        subtask,
        attempt,
        UUID.randomUUID().toString());
  }
}
