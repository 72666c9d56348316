package dev.frazil.vectorized.internal.read;

import dev.frazil.engine.contract.CorpusContract;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;

class TableCorpusTest extends CorpusContract {
  @Override
  protected String engine() {
    return "vectorized";
  }

  @Override
  protected boolean survivesWrongFileSizes() {
    return true;
  }

  @Override
  protected Optional<String> expectedEngine(FileFormat format, Schema schema) {
    return format == FileFormat.PARQUET ? Optional.of(engine()) : Optional.empty();
  }
}
