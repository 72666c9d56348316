package dev.frazil.engine;

import dev.frazil.io.IoScope;
import java.util.Map;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.encryption.EncryptionManager;

/**
 * What kind of files to write, and the way to storage. Frazil implements it, and may add methods.
 */
public interface WriteContext {
  /** Returns the schema of the files, which is also that of the batches. */
  Schema schema();

  FileFormat format();

  FileContent content();

  /** Returns the table's properties, with the job's overrides laid over them. */
  Map<String, String> properties();

  MetricsConfig metricsConfig();

  /** Returns the table's encryption, which is a PlaintextEncryptionManager if it has none. */
  EncryptionManager encryption();

  IoScope scope();
}
