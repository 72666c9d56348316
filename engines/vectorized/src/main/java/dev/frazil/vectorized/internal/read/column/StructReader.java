package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.file.SchemaNode;

/** Reads a group as a struct. */
record StructReader(SchemaNode group, Children children) implements FieldReader {
  @Override
  public int read(Vector out, int offset, int rows) {
    StructVector struct = (StructVector) out;
    int stored = children.readStored(struct::child, offset, rows);
    Levels levels = levels();
    struct.reserve(offset + levels.count);
    int[] repetitions = levels.repetitions;
    int[] definitions = levels.definitions;
    int repetition = group.repetition();
    int exists = group.entryDefinition();
    int present = group.definition();
    int slot = offset;
    for (int i = 0; i < levels.count; i++) {
      if (repetitions[i] <= repetition && definitions[i] >= exists) {
        if (definitions[i] < present) {
          struct.setNull(slot);
        }
        slot++;
      }
    }
    children.complete(struct::child, offset, stored, slot - offset);
    return slot - offset;
  }

  @Override
  public Levels levels() {
    return children.levels();
  }
}
