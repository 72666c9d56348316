package dev.frazil.engine;

import java.io.Closeable;

/**
 * One reader's use of an engine, with what is worth keeping from file to file. It and its batch
 * readers are used by one thread at a time.
 */
public interface FileScanner extends Closeable {
  /**
   * Opens a file without waiting for storage, and may start to fetch it. Several files are open at
   * once, so that the next ones arrive while one is decoded.
   */
  BatchReader open(FileScan scan);
}
