package dev.frazil.iceberg.internal;

import dev.frazil.engine.contract.ScanEngineContract;
import org.apache.iceberg.FileFormat;

class AvroScanTest extends ScanEngineContract {
  @Override
  protected String engine() {
    return "iceberg";
  }

  @Override
  protected FileFormat format() {
    return FileFormat.AVRO;
  }
}
