package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.Vector;

/** The values of one page, without its nulls. */
public interface ValueDecoder {
  /** Puts the next values into consecutive rows, for which the vector has room. */
  void read(Vector out, int offset, int count);

  void skip(int count);
}
