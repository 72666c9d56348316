package dev.frazil.flinkparquet.internal;

import dev.frazil.engine.contract.ScanEngineContract;

class FlinkParquetScanTest extends ScanEngineContract {
  @Override
  protected String engine() {
    return "flink-parquet";
  }

  @Override
  protected boolean readsNestedColumns() {
    return false;
  }
}
