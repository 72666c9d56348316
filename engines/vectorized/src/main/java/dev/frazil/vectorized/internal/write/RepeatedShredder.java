package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.write.column.ChunkWriter;
import dev.frazil.vectorized.internal.write.column.Entries;
import java.io.IOException;
import java.util.List;

/**
 * Turns each list or map into an entry for each of its elements, or an ended one if it is empty.
 */
final class RepeatedShredder implements FieldShredder.Content {
  private final int emptyDefinition;
  private final byte repetition;
  private final List<FieldShredder> children;
  private int[] rows = new int[0];
  private byte[] repetitions = new byte[0];

  RepeatedShredder(int emptyDefinition, int repetition, List<FieldShredder> children) {
    this.emptyDefinition = emptyDefinition;
    this.repetition = (byte) repetition;
    this.children = children;
  }

  @Override
  public void write(Vector vector, Entries entries, ChunkWriter[] chunks) throws IOException {
    RepeatedVector repeated = (RepeatedVector) vector;
    reserve(repeated.lengths(), entries);
    Entries elements = expand(repeated.starts(), repeated.lengths(), entries);
    for (FieldShredder child : children) {
      child.write(repeated.child(child.position()), elements, chunks);
    }
  }

  private void reserve(int[] lengths, Entries entries) {
    int count = 0;
    for (int entry = entries.from(); entry < entries.to(); entry++) {
      int row = entries.rows()[entry];
      count = Math.addExact(count, row < 0 ? 1 : Math.max(1, lengths[row]));
    }
    if (count > rows.length) {
      rows = new int[Math.max(count, rows.length + rows.length / 2)];
      repetitions = new byte[rows.length];
    }
  }

  private Entries expand(int[] starts, int[] lengths, Entries entries) {
    byte[] outer = entries.repetitions();
    boolean allPresent = true;
    int count = 0;
    for (int entry = entries.from(); entry < entries.to(); entry++) {
      int row = entries.rows()[entry];
      repetitions[count] = outer == null ? 0 : outer[entry];
      if (row < 0 || lengths[row] == 0) {
        rows[count++] = row < 0 ? row : ~emptyDefinition;
        allPresent = false;
        continue;
      }
      rows[count++] = starts[row];
      for (int element = 1; element < lengths[row]; element++) {
        repetitions[count] = repetition;
        rows[count++] = starts[row] + element;
      }
    }
    return new Entries(rows, repetitions, 0, count, allPresent);
  }
}
