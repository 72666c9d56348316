package dev.frazil.flink.source.internal.metadata;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.VectorValues;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableGroup;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.types.Types;

/** Copies rows, which Iceberg may reuse, into batches that can pass to another thread. */
final class StructBatches extends CloseableGroup implements CloseableIterable<Batch> {
  private static final int BATCH_ROWS = 128;

  private final Supplier<CloseableIterable<StructLike>> source;
  private final Schema projection;
  private final int[] positions;

  /** Opens the source only when it is iterated, and takes the projected columns by name. */
  StructBatches(Supplier<CloseableIterable<StructLike>> source, Schema scanned, Schema projection) {
    List<String> names = scanned.columns().stream().map(Types.NestedField::name).toList();
    this.source = source;
    this.projection = projection;
    this.positions =
        projection.columns().stream().mapToInt(field -> names.indexOf(field.name())).toArray();
  }

  @Override
  public CloseableIterator<Batch> iterator() {
    CloseableIterable<StructLike> opened = source.get();
    addCloseable(opened);
    CloseableIterator<StructLike> rows = opened.iterator();
    addCloseable(rows);
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public Batch next() {
        return copy(rows);
      }

      @Override
      public void close() throws IOException {
        StructBatches.this.close();
      }
    };
  }

  private Batch copy(Iterator<StructLike> rows) {
    Batch batch = new Batch(projection, BATCH_ROWS);
    int count = 0;
    do {
      StructLike row = rows.next();
      for (int column = 0; column < positions.length; column++) {
        VectorValues.set(
            batch.column(column),
            projection.columns().get(column).type(),
            count,
            row.get(positions[column], Object.class));
      }
    } while (++count < BATCH_ROWS && rows.hasNext());
    batch.setRowCount(count);
    return batch;
  }
}
