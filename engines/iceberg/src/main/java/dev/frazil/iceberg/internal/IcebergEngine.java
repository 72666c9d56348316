package dev.frazil.iceberg.internal;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.BatchWriterFactory;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.FileScanner;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.ScanEngine;
import dev.frazil.engine.WriteContext;
import dev.frazil.engine.WriteEngine;
import dev.frazil.iceberg.internal.read.RecordBatchReader;
import dev.frazil.iceberg.internal.write.RecordWriterFactory;
import dev.frazil.io.internal.storage.Hadoop;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.encryption.StandardEncryptionManager;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/** Reads and writes whatever Iceberg's library does, a row at a time. */
public final class IcebergEngine implements ScanEngine, WriteEngine {
  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public int priority() {
    return 10;
  }

  @Override
  public Optional<String> declineReason(FileScan scan) {
    return declineReason(scan.file().format());
  }

  @Override
  public Optional<String> declineReason(WriteContext context) {
    if (context.format() == FileFormat.ORC) {
      if (TypeUtil.find(context.schema(), Type::isVariantType) != null) {
        return Optional.of("Iceberg cannot write a variant to ORC");
      }
      if (context.encryption() instanceof StandardEncryptionManager) {
        return Optional.of("Iceberg cannot encrypt ORC");
      }
    }
    return declineReason(context.format());
  }

  private static Optional<String> declineReason(FileFormat format) {
    return switch (format) {
      case AVRO -> Optional.empty();
      case PARQUET, ORC ->
          Hadoop.isPresent()
              ? Optional.empty()
              : Optional.of("it needs Hadoop for %s. %s".formatted(format, Hadoop.REMEDY));
      default -> Optional.of("it knows only Parquet, ORC and Avro, not " + format);
    };
  }

  @Override
  public FileScanner open(ScanContext context) {
    return new FileScanner() {
      @Override
      public BatchReader open(FileScan scan) {
        return new RecordBatchReader(context, scan);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public BatchWriterFactory open(WriteContext context) {
    return new RecordWriterFactory(context);
  }
}
