package dev.frazil.vectorized.internal.write.column;

import org.jspecify.annotations.Nullable;

/**
 * What some rows hold at one node of the schema, in Parquet's terms: an entry for each value, and
 * one for each null or empty list above it.
 *
 * @param rows for each entry its row in the node's vector, or, where the path has ended above, the
 *     complement of its definition level, which is negative
 * @param repetitions each entry's repetition level, or null outside lists and maps
 * @param allPresent true only if no path has ended
 */
public record Entries(
    int[] rows, byte @Nullable [] repetitions, int from, int to, boolean allPresent) {
  boolean startsRow(int entry) {
    return repetitions == null || repetitions[entry] == 0;
  }
}
