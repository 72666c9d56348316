package dev.frazil.engine;

import java.util.Optional;

/**
 * Turns data and delete files into batches. Deletes, limits and the exact filter are applied above
 * the engine, once for all engines.
 */
public interface ScanEngine extends Engine {
  /** Returns why this engine cannot serve the scan, or empty if it can. Does no IO. */
  Optional<String> declineReason(FileScan scan);

  FileScanner open(ScanContext context);
}
