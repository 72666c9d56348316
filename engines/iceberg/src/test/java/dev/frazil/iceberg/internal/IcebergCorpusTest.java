package dev.frazil.iceberg.internal;

import dev.frazil.engine.contract.CorpusContract;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;

class IcebergCorpusTest extends CorpusContract {
  @Override
  protected String engine() {
    return "iceberg";
  }

  @Override
  protected Optional<String> expectedEngine(FileFormat format, Schema schema) {
    return Optional.of("iceberg");
  }
}
