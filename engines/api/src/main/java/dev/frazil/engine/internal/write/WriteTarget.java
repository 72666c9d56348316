package dev.frazil.engine.internal.write;

import dev.frazil.engine.WriteContext;
import dev.frazil.engine.WriteEngine;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.io.IoScope;
import java.util.Map;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;

/** One kind of a table's files: its data files, or its delete files of one schema. */
public record WriteTarget(
    Table table,
    Schema schema,
    FileFormat format,
    FileContent content,
    Map<String, String> properties,
    IoScope scope)
    implements WriteContext {
  @Override
  public MetricsConfig metricsConfig() {
    return content == FileContent.POSITION_DELETES
        ? MetricsConfig.forPositionDelete()
        : MetricsConfig.from(properties, table.schema(), table.sortOrder());
  }

  @Override
  public EncryptionManager encryption() {
    return table.encryption();
  }

  /** Returns the named engine, or for "auto" the first one that can write these files. */
  public WriteEngine chooseEngine(String name) {
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
        && encryption() instanceof PlaintextEncryptionManager) {
      throw new UnsupportedOperationException(
          "Cannot write %s: it sets %s, but its catalog offers no encryption, so the rows would be stored in the clear. Use a catalog with a key management service"
              .formatted(this, TableProperties.ENCRYPTION_TABLE_KEY));
    }
    return EngineChoice.of(WriteEngine.class, name)
        .first(engine -> engine.declineReason(this), "write " + this);
  }

  @Override
  public String toString() {
    return "%s files of table %s".formatted(format, table.name());
  }
}
