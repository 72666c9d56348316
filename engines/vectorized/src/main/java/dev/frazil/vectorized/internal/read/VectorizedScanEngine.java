package dev.frazil.vectorized.internal.read;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.FileScanner;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.ScanEngine;
import dev.frazil.io.IoScope;
import dev.frazil.vectorized.internal.read.page.Workspace;
import java.util.Optional;
import org.apache.iceberg.FileFormat;

/** Frazil's own Parquet reader. */
public final class VectorizedScanEngine implements ScanEngine {
  @Override
  public String name() {
    return "vectorized";
  }

  @Override
  public int priority() {
    return 100;
  }

  @Override
  public Optional<String> declineReason(FileScan scan) {
    if (scan.file().format() != FileFormat.PARQUET) {
      return Optional.of("it reads only Parquet, and the file is " + scan.file().format());
    }
    return scan.file().keyMetadata() == null
        ? Optional.empty()
        : Optional.of("it does not read encrypted files");
  }

  @Override
  public FileScanner open(ScanContext context) {
    return new ParquetScanner(context.scope(), new Workspace());
  }

  private record ParquetScanner(IoScope scope, Workspace workspace) implements FileScanner {
    @Override
    public BatchReader open(FileScan scan) {
      return new ParquetBatchReader(scan, scope, workspace);
    }

    @Override
    public void close() {
      workspace.close();
    }
  }
}
