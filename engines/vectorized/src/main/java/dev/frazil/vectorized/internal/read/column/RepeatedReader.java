package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;

/** Reads a repeated node as the entries of a list or a map. */
record RepeatedReader(SchemaNode repeated, Children children) implements FieldReader {
  @Override
  public int read(Vector out, int offset, int rows) {
    RepeatedVector vector = (RepeatedVector) out;
    int firstEntry = vector.entryCount();
    int stored = children.readStored(vector::child, firstEntry, rows);
    Levels levels = levels();
    vector.reserve(offset + (repeated.repetition() == 1 ? rows : levels.count));
    int[] starts = vector.starts();
    int[] lengths = vector.lengths();
    int repetition = repeated.repetition();
    int exists = repeated.outerEntryDefinition();
    int hasEntry = repeated.definition();
    int slot = offset - 1;
    int entry = firstEntry;
    for (int i = 0; i < levels.count; i++) {
      int definition = levels.definitions[i];
      if (levels.repetitions[i] == repetition) {
        if (slot < offset || lengths[slot] == 0 || definition < hasEntry) {
          throw UnreadableException.damaged("its levels continue a list that has not started");
        }
        lengths[slot]++;
        entry++;
      } else if (levels.repetitions[i] < repetition && definition >= exists) {
        slot++;
        starts[slot] = entry;
        lengths[slot] = definition >= hasEntry ? 1 : 0;
        entry += lengths[slot];
        if (definition < hasEntry - 1) {
          vector.setNull(slot);
        }
      }
    }
    vector.allocate(entry - firstEntry);
    children.complete(vector::child, firstEntry, stored, entry - firstEntry);
    return slot + 1 - offset;
  }

  @Override
  public Levels levels() {
    return children.levels();
  }
}
