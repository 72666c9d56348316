package dev.frazil.vectorized.internal.write.column;

import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.write.encoding.ByteSink;
import dev.frazil.vectorized.internal.write.encoding.Dictionary;
import dev.frazil.vectorized.internal.write.encoding.RunLengthEncoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The non-null values of a chunk's open page: dictionary ids while a dictionary pays, and PLAIN
 * bytes from then on.
 */
abstract sealed class ValueEncoder<D extends Dictionary>
    permits BooleanEncoder, NumberEncoder, BytesEncoder {
  private static final int PROBED_VALUES = 4096;

  final Leaf leaf;
  final Workspace workspace;
  final int width;
  final ByteSink plain = new ByteSink();
  @Nullable D dictionary;
  int[] ids = new int[0];
  int count;

  /** The entries that closed pages refer to. */
  private int usedEntries;

  private final ByteSink abandonedDictionary = new ByteSink();

  ValueEncoder(Leaf leaf, Workspace workspace, @Nullable D dictionary) {
    this.leaf = leaf;
    this.workspace = workspace;
    this.width = leaf.width();
    this.dictionary = dictionary;
  }

  static ValueEncoder<?> of(Leaf leaf, Workspace workspace) {
    return switch (leaf.element().getType()) {
      case BOOLEAN -> new BooleanEncoder(leaf, workspace);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BytesEncoder(leaf, workspace);
      default -> new NumberEncoder(leaf, workspace);
    };
  }

  /** Adds the values, as ids from {@link #count} on if there is a dictionary. */
  abstract void encode(Vector vector, int[] rows, int from, int to);

  /** Returns the open page's statistics and starts the next page's. The page is still there. */
  abstract ValueStats takeStats(int nulls);

  final void add(Vector vector, int[] rows, int from, int to) {
    int newCount = count + to - from;
    if (dictionary != null && newCount > ids.length) {
      ids = Arrays.copyOf(ids, Math.max(newCount, ids.length + ids.length / 2));
    }
    encode(vector, rows, from, to);
    count = newCount;
    if (dictionary != null && (isTooLarge(dictionary) || isHopeless(dictionary))) {
      abandon(dictionary);
    }
  }

  private boolean isTooLarge(D known) {
    return known.plainBytes(known.size()) > workspace.options.dictionaryBytes();
  }

  /** So few repeats mean more distinct values than a dictionary pays for. */
  private boolean isHopeless(D known) {
    return usedEntries == 0 && count >= PROBED_VALUES && count - known.size() < count / 50;
  }

  /**
   * Returns the open page's encoded values, which are {@link #plain} unless they are ids. The first
   * page with values decides whether the dictionary is worth it.
   */
  final ByteSink encodePage(long plainBytes) {
    if (dictionary == null || count == 0) {
      return plain;
    }
    ByteSink out = workspace.values;
    int bitWidth = RunLengthEncoder.bitWidth(dictionary.size() - 1);
    out.setSize(0);
    out.write(bitWidth);
    RunLengthEncoder.encode(ids, count, bitWidth, out);
    if (usedEntries == 0 && out.size() + dictionary.plainBytes(dictionary.size()) >= plainBytes) {
      abandon(dictionary);
      return plain;
    }
    usedEntries = dictionary.size();
    return out;
  }

  final void startPage() {
    plain.setSize(0);
    count = 0;
  }

  private void abandon(D abandoned) {
    for (int index = 0; index < count; index++) {
      abandoned.writePlain(ids[index], plain);
    }
    writeUsedEntries(abandoned, abandonedDictionary);
    dictionary = null;
    ids = new int[0];
  }

  final int usedEntries() {
    return usedEntries;
  }

  /** Returns the entries that closed pages refer to, in the PLAIN encoding. */
  final ByteSink dictionaryValues() {
    if (dictionary == null) {
      return abandonedDictionary;
    }
    workspace.values.setSize(0);
    writeUsedEntries(dictionary, workspace.values);
    return workspace.values;
  }

  private void writeUsedEntries(D source, ByteSink out) {
    out.reserve(source.plainBytes(usedEntries) + Long.BYTES);
    for (int id = 0; id < usedEntries; id++) {
      source.writePlain(id, out);
    }
  }

  /** Returns about how long the open page and the dictionary are before compression. */
  final long pendingBytes() {
    if (dictionary == null) {
      return (long) plain.size() + abandonedDictionary.size();
    }
    return dictionary.plainBytes(dictionary.size())
        + (long) count * RunLengthEncoder.bitWidth(dictionary.size()) / Byte.SIZE;
  }

  final long pageBufferBytes() {
    return plain.array().length + (long) ids.length * Integer.BYTES;
  }

  final long dictionaryBytes() {
    return dictionary == null ? abandonedDictionary.array().length : dictionary.retainedBytes();
  }

  /** Lets go of the buffers of a page that has just been closed. */
  final void releasePageBuffers() {
    plain.release();
    ids = new int[0];
  }
}
