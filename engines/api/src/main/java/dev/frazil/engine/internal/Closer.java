package dev.frazil.engine.internal;

import java.io.Closeable;
import java.io.IOException;

/** Closes several things, so that one failure leaves none of the others open. */
public final class Closer {
  private Closer() {}

  /** Closes all in order, and then throws the first failure with the others suppressed. */
  public static void closeAll(Iterable<? extends Closeable> all) throws IOException {
    IOException first = null;
    for (Closeable closeable : all) {
      try {
        closeable.close();
      } catch (IOException | RuntimeException e) {
        if (first == null) {
          first = new IOException(e.getMessage(), e);
        } else {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
