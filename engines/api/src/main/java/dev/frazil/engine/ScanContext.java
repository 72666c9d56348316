package dev.frazil.engine;

import dev.frazil.io.IoScope;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.io.InputFile;

/** An engine's way to storage. Frazil implements it, and may add methods. */
public interface ScanContext {
  /** Returns the reader's asynchronous access to the stored bytes. */
  IoScope scope();

  /** Returns a file for Iceberg's stream interfaces, of known length, and decrypting if need be. */
  InputFile inputFile(ContentFile<?> file);
}
