package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.vectorized.internal.read.file.Limits;

/** Adds bytes to a vector, within the reader's limit. */
final class ByteValues {
  private ByteValues() {}

  /** Returns where the bytes start in the vector. */
  static int copy(byte[] data, int start, int length, BytesVector out) {
    Limits.checkBytes((long) out.usedBytes() + length, "one column of a batch");
    int base = out.allocate(length);
    System.arraycopy(data, start, out.data(), base, length);
    return base;
  }
}
