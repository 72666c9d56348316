package dev.frazil.arrow.internal.append;

import dev.frazil.engine.batch.Vector;

/** Copies values of one Arrow vector into a batch's vector. */
interface ValueCopy {
  void copy(int index, Vector target, int row);
}
