package dev.frazil.iceberg.internal;

import dev.frazil.engine.contract.CorpusContract;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;

/** With both engines present, only what is not Parquet falls back. */
class AutoCorpusTest extends CorpusContract {
  @Override
  protected String engine() {
    return "auto";
  }

  @Override
  protected Optional<String> expectedEngine(FileFormat format, Schema schema) {
    return Optional.of(format == FileFormat.PARQUET ? "vectorized" : "iceberg");
  }
}
