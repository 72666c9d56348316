package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.FileScan;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** One top-level field of a projection, as one file has it. */
public final class Column {
  /** Skipping fewer rows than this costs more than decoding them. */
  private static final int MIN_SKIP_ROWS = 32;

  private final int index;
  private final NestedField field;
  private final FieldSource source;
  private final List<LeafReader> leaves;
  private final Map<Integer, LeafReader> flatLeaves;

  private Column(int index, NestedField field, FieldSource source, ReaderBuilder builder) {
    this.index = index;
    this.field = field;
    this.source = source;
    this.leaves = builder.leaves();
    this.flatLeaves = builder.flatLeaves();
  }

  /** Matches the scan's projection to a file's schema, and fails if a type does not fit. */
  public static List<Column> of(FileScan scan, SchemaNode root) {
    FieldMatcher matcher = FieldMatcher.of(root, scan.nameMapping());
    Function<NestedField, @Nullable SchemaNode> nodes = matcher.in(root);
    List<Column> columns = new ArrayList<>();
    for (NestedField field : scan.projection().columns()) {
      ReaderBuilder builder = new ReaderBuilder(scan);
      try {
        FieldSource source = builder.field(field, nodes.apply(field), matcher);
        columns.add(new Column(columns.size(), field, source, builder));
      } catch (UnreadableException e) {
        throw e.inColumn(field.name());
      }
    }
    return columns;
  }

  public NestedField field() {
    return field;
  }

  public List<LeafReader> leaves() {
    return leaves;
  }

  /** Returns the reader of a primitive field that is stored here, outside lists and maps. */
  public @Nullable LeafReader flatLeaf(int fieldId) {
    return flatLeaves.get(fieldId);
  }

  /** Returns the column's value if it is the same in the whole file. */
  public @Nullable Constant constant() {
    return source instanceof Constant constant ? constant : null;
  }

  /** Moves to a batch's first row, and returns how many of its rows to read at once. */
  public int prepare(long firstRow, int rows, long batchBytes) {
    int allowed = rows;
    try {
      for (LeafReader leaf : leaves) {
        leaf.seek(firstRow);
        allowed = leaf.rowsToReadAtOnce(allowed, batchBytes);
      }
    } catch (UnreadableException e) {
      throw e.inColumn(field.name());
    }
    return allowed;
  }

  /** Fills at least the selected rows of the batch. */
  public void read(Batch batch, long firstRow) {
    Vector out = batch.column(index);
    if (source instanceof Constant constant) {
      constant.fill(out, 0, batch.rowCount());
      return;
    }
    try {
      readSelected((FieldReader) source, batch, out, firstRow);
    } catch (UnreadableException e) {
      throw e.inColumn(field.name());
    } catch (UncheckedIOException e) {
      throw e;
    } catch (RuntimeException e) {
      throw UnreadableException.damaged("decoding failed with " + e, e).inColumn(field.name());
    }
  }

  private void readSelected(FieldReader reader, Batch batch, Vector out, long firstRow) {
    int count = batch.selectedCount();
    if (batch.rowCount() - count < MIN_SKIP_ROWS) {
      reader.read(out, 0, batch.rowCount());
      return;
    }
    int[] selection = batch.selection();
    int next = 0;
    while (next < count) {
      int start = selection[next++];
      while (next < count && selection[next] - selection[next - 1] <= MIN_SKIP_ROWS) {
        next++;
      }
      for (LeafReader leaf : leaves) {
        leaf.seek(firstRow + start);
      }
      reader.read(out, start, selection[next - 1] + 1 - start);
    }
  }
}
