package dev.frazil.engine.internal.write;

import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;

/**
 * How a {@link TableWriter} writes. The last three values make its file names unique.
 *
 * @param properties the table's properties, with the job's overrides laid over them
 * @param memoryBudgetBytes the most memory for rows and files that are still open
 * @param engine "auto" or an engine's name
 */
public record WriteSettings(
    Schema schema,
    PartitionSpec spec,
    FileFormat format,
    Map<String, String> properties,
    long targetFileSizeBytes,
    long memoryBudgetBytes,
    String engine,
    int partitionId,
    long taskId,
    String operationId) {
  public WriteSettings {
    if (targetFileSizeBytes <= 0 || memoryBudgetBytes <= 0) {
      throw new IllegalArgumentException(
          "The target file size and the memory budget must be positive, got %d and %d bytes"
              .formatted(targetFileSizeBytes, memoryBudgetBytes));
    }
    properties = Map.copyOf(properties);
  }

  /** Leaves the properties out, since they may hold secrets. */
  @Override
  public String toString() {
    return "WriteSettings[format=%s, engine=%s, operationId=%s]"
        .formatted(format, engine, operationId);
  }
}
