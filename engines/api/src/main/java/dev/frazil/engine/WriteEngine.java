package dev.frazil.engine;

import java.util.Optional;

/**
 * Turns batches into data and delete files. Partitions, file names, rolling and the memory budget
 * are handled above the engine, once for all engines.
 */
public interface WriteEngine extends Engine {
  /** Returns why this engine cannot write such files, or empty if it can. Does no IO. */
  Optional<String> declineReason(WriteContext context);

  BatchWriterFactory open(WriteContext context);
}
