package dev.frazil.engine;

import java.io.Closeable;
import java.io.IOException;

/**
 * One writer's use of an engine, with what is worth keeping from file to file. It and its batch
 * writers are used by one thread at a time.
 */
public interface BatchWriterFactory extends Closeable {
  /** Starts a file, whose name holds a random id. Many files may be open at once. */
  BatchWriter create(String location) throws IOException;
}
