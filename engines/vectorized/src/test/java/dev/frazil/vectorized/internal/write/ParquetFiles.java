package dev.frazil.vectorized.internal.write;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.ContentFile;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;

/** Looks inside files with parquet-java. */
final class ParquetFiles {
  private ParquetFiles() {}

  static ParquetFileReader open(ContentFile<?> file) throws IOException {
    return ParquetFileReader.open(
        new LocalInputFile(Path.of(file.location())),
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification(true)
            .build());
  }

  static ParquetMetadata footer(ContentFile<?> file) throws IOException {
    try (ParquetFileReader reader = open(file)) {
      return reader.getFooter();
    }
  }
}
