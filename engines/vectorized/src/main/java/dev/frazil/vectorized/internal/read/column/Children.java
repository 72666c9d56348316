package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.BooleanVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.util.List;
import java.util.function.IntFunction;

/** The fields of a struct, or the parts of a list's or a map's entries. */
final class Children {
  /** What {@link #readStored} returns if every child is a constant. */
  private static final int UNKNOWN = -1;

  private final List<FieldSource> sources;
  private final FieldReader shape;
  private final Vector unused = new BooleanVector();

  /** Takes its shape from a child or, if all are constants, from a leaf that has no format. */
  Children(List<FieldSource> sources, FieldReader shape) {
    this.sources = sources;
    this.shape = shape;
  }

  Levels levels() {
    return shape.levels();
  }

  /** Reads the children that the file holds, and returns what to pass to {@link #complete}. */
  int readStored(IntFunction<Vector> vectors, int offset, int rows) {
    int slots = UNKNOWN;
    for (int child = 0; child < sources.size(); child++) {
      if (sources.get(child) instanceof FieldReader reader) {
        int read = reader.read(vectors.apply(child), offset, rows);
        requireSame(slots, read);
        slots = read;
      }
    }
    if (slots == UNKNOWN) {
      shape.read(unused, 0, rows);
    }
    return slots;
  }

  /** Fills the constants, once the levels have shown how many slots there are. */
  void complete(IntFunction<Vector> vectors, int offset, int storedSlots, int slots) {
    requireSame(storedSlots, slots);
    for (int child = 0; child < sources.size(); child++) {
      if (sources.get(child) instanceof Constant constant) {
        constant.fill(vectors.apply(child), offset, slots);
      }
    }
  }

  private static void requireSame(int known, int slots) {
    if (known != UNKNOWN && known != slots) {
      throw UnreadableException.damaged("its leaf columns disagree on the number of entries");
    }
  }
}
