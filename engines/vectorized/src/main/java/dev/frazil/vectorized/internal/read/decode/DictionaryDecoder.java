package dev.frazil.vectorized.internal.read.decode;

import dev.frazil.engine.batch.Vector;

/** Ids into a dictionary, looked up a block at a time. */
final class DictionaryDecoder implements ValueDecoder {
  private final Dictionary dictionary;
  private final HybridDecoder ids;
  private final int[] block;

  DictionaryDecoder(Dictionary dictionary, HybridDecoder ids, int[] block) {
    this.dictionary = dictionary;
    this.ids = ids;
    this.block = block;
  }

  @Override
  public void read(Vector out, int offset, int count) {
    for (int done = 0; done < count; done += block.length) {
      int step = Math.min(block.length, count - done);
      ids.read(block, 0, step);
      dictionary.lookUp(block, step, out, offset + done);
    }
  }

  @Override
  public void skip(int count) {
    ids.skip(count);
  }
}
