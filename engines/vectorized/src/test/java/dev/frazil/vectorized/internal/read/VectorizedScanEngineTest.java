package dev.frazil.vectorized.internal.read;

import dev.frazil.engine.contract.ScanEngineContract;

class VectorizedScanEngineTest extends ScanEngineContract {
  @Override
  protected String engine() {
    return "vectorized";
  }
}
