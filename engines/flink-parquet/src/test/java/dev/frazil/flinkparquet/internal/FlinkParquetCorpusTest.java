package dev.frazil.flinkparquet.internal;

import dev.frazil.engine.contract.CorpusContract;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;

class FlinkParquetCorpusTest extends CorpusContract {
  @Override
  protected String engine() {
    return "flink-parquet";
  }

  @Override
  protected Optional<String> expectedEngine(FileFormat format, Schema schema) {
    boolean flat = schema.columns().stream().allMatch(field -> field.type().isPrimitiveType());
    return format == FileFormat.PARQUET && flat ? Optional.of(engine()) : Optional.empty();
  }
}
