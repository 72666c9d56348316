package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.write.column.ChunkWriter;
import dev.frazil.vectorized.internal.write.column.Entries;
import java.io.IOException;
import java.util.List;

/**
 * Takes one field's values down to its leaf columns, a whole vector at a time. It keeps only
 * scratch space, so all of a writer's files share it.
 */
final class FieldShredder {
  private final int position;
  private final boolean optional;
  private final int nullDefinition;
  private final Content content;
  private int[] rows = new int[0];

  /** Writes a field's values once its nulls have been turned into ended entries. */
  interface Content {
    void write(Vector vector, Entries entries, ChunkWriter[] chunks) throws IOException;
  }

  FieldShredder(int position, boolean optional, int nullDefinition, Content content) {
    this.position = position;
    this.optional = optional;
    this.nullDefinition = nullDefinition;
    this.content = content;
  }

  static Content leaf(int index) {
    return (vector, entries, chunks) -> chunks[index].write(vector, entries);
  }

  static Content struct(List<FieldShredder> fields) {
    return (vector, entries, chunks) -> {
      for (FieldShredder field : fields) {
        field.write(((StructVector) vector).child(field.position), entries, chunks);
      }
    };
  }

  /** Returns the place of this field's vector among its siblings. */
  int position() {
    return position;
  }

  void write(Vector vector, Entries entries, ChunkWriter[] chunks) throws IOException {
    boolean mayEnd = optional && vector.mayHaveNulls();
    content.write(vector, mayEnd ? endAtNulls(vector.nulls(), entries) : entries, chunks);
  }

  private Entries endAtNulls(boolean[] nulls, Entries entries) {
    if (rows.length < entries.to()) {
      rows = new int[entries.rows().length];
    }
    int[] source = entries.rows();
    int[] target = rows;
    int ended = ~nullDefinition;
    int signs = 0;
    for (int entry = entries.from(); entry < entries.to(); entry++) {
      int row = source[entry];
      if (row >= 0) {
        row = nulls[row] ? ended : row;
      }
      target[entry] = row;
      signs |= row;
    }
    return new Entries(target, entries.repetitions(), entries.from(), entries.to(), signs >= 0);
  }
}
