package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.Vector;

/** Decodes into a vector of the physical type, and converts from there. */
record ConvertingDecoder(ValueDecoder stored, Vector scratch, Conversion conversion)
    implements ValueDecoder {
  @Override
  public void read(Vector out, int offset, int count) {
    scratch.reset();
    scratch.reserve(count);
    stored.read(scratch, 0, count);
    conversion.apply(scratch, count, out, offset);
  }

  @Override
  public void skip(int count) {
    stored.skip(count);
  }
}
