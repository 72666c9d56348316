package dev.frazil.iceberg.internal.write;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.BatchWriterFactory;
import dev.frazil.engine.WriteContext;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.DataWriter;

/**
 * Opens Iceberg's data writer for each file. A delete file differs from a data file only in its
 * schema and properties, and its place in the table is not the engine's concern.
 */
public final class RecordWriterFactory implements BatchWriterFactory {
  private static final String DELETE_PREFIX = "write.delete.";

  private final WriteContext context;
  private final Map<String, String> properties;
  private final MetricsConfig metricsConfig;

  public RecordWriterFactory(WriteContext context) {
    this.context = context;
    this.properties = new HashMap<>(context.properties());
    this.metricsConfig = context.metricsConfig();
    if (context.content() != FileContent.DATA) {
      context
          .properties()
          .forEach(
              (key, value) -> {
                if (key.startsWith(DELETE_PREFIX)) {
                  properties.put("write." + key.substring(DELETE_PREFIX.length()), value);
                }
              });
    }
  }

  @Override
  public BatchWriter create(String location) throws IOException {
    UploadingFile file = new UploadingFile(context.scope().openUniqueWrite(location));
    try {
      EncryptedOutputFile encrypted = context.encryption().encrypt(file);
      DataWriter<Record> writer =
          FormatModelRegistry.dataWriteBuilder(context.format(), Record.class, encrypted)
              .schema(context.schema())
              .spec(PartitionSpec.unpartitioned())
              .keyMetadata(encrypted.keyMetadata())
              .metricsConfig(metricsConfig)
              .setAll(properties)
              .build();
      return new RecordBatchWriter(context.schema(), writer, file);
    } catch (IOException | RuntimeException e) {
      file.abort();
      throw e;
    }
  }

  @Override
  public void close() {}
}
