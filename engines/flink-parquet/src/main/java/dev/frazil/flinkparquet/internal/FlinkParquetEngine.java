package dev.frazil.flinkparquet.internal;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.FileScanner;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.ScanEngine;
import dev.frazil.io.internal.storage.Hadoop;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;

/** Reads flat Parquet columns with Flink's column readers, over parquet-java's pages. */
public final class FlinkParquetEngine implements ScanEngine {
  private static final boolean HAS_FLINK =
      FlinkParquetEngine.class.getResource(
              "/org/apache/flink/table/data/columnar/vector/ColumnVector.class")
          != null;

  @Override
  public String name() {
    return "flink-parquet";
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Optional<String> declineReason(FileScan scan) {
    if (scan.file().format() != FileFormat.PARQUET) {
      return Optional.of("it reads only Parquet, and the file is " + scan.file().format());
    }
    if (scan.file().keyMetadata() != null) {
      return Optional.of("it does not read encrypted files");
    }
    for (NestedField column : scan.projection().columns()) {
      if (!column.type().isPrimitiveType()) {
        return Optional.of(
            "it reads only flat columns, and %s is %s".formatted(column.name(), column.type()));
      }
    }
    if (!HAS_FLINK) {
      return Optional.of("it needs flink-table-common on the class path");
    }
    return Hadoop.isPresent() ? Optional.empty() : Optional.of("it needs Hadoop. " + Hadoop.REMEDY);
  }

  @Override
  public FileScanner open(ScanContext context) {
    return new FileScanner() {
      @Override
      public BatchReader open(FileScan scan) {
        return new SplitReader(context, scan);
      }

      @Override
      public void close() {}
    };
  }
}
