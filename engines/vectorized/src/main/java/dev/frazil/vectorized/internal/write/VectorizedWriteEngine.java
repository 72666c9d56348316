package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.BatchWriterFactory;
import dev.frazil.engine.WriteContext;
import dev.frazil.engine.WriteEngine;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;

/** Frazil's own Parquet writer. */
public final class VectorizedWriteEngine implements WriteEngine {
  @Override
  public String name() {
    return "vectorized";
  }

  @Override
  public int priority() {
    return 100;
  }

  @Override
  public Optional<String> declineReason(WriteContext context) {
    if (context.format() != FileFormat.PARQUET) {
      return Optional.of("it writes only Parquet");
    }
    if (!(context.encryption() instanceof PlaintextEncryptionManager)) {
      return Optional.of("it does not encrypt");
    }
    try {
      new ParquetSchema(context.schema(), new ParquetOptions(context));
      return Optional.empty();
    } catch (UnsupportedOperationException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public BatchWriterFactory open(WriteContext context) {
    return new ParquetWriterFactory(context);
  }
}
