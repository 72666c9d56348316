package dev.frazil.flink.source.internal.reader;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;

/**
 * Finds the rows of a file that one set of delete files leaves and another removes. It reads no
 * column but those that equality deletes compare, and so mostly does not open the file.
 */
final class ChangedPositions implements Closeable {
  private static final int BATCH_ROWS = 4096;

  private final TableScanner scanner;
  private final Batch batch;

  ChangedPositions(ScanRequest rows, IoScope scope) {
    this.scanner =
        TableScanner.open(
            new ScanRequest(
                rows.table(),
                rows.tableSchema(),
                new Schema(),
                Expressions.alwaysTrue(),
                true,
                rows.nameMapping(),
                rows.engine(),
                BATCH_ROWS),
            scope);
    this.batch = scanner.newBatch();
  }

  /** Starts to fetch what {@link #next} will need for one part of a file. */
  void add(FileScanTask liveHere, FileScanTask notHere, long startPosition) {
    scanner.add(liveHere, startPosition);
    scanner.add(notHere, startPosition);
  }

  /** Returns the positions for the oldest part that was added. */
  BitSet next() throws IOException {
    BitSet changed = live();
    changed.andNot(live());
    return changed;
  }

  /** Unselects all other rows, and returns whether any is left. */
  static boolean keep(Batch batch, BitSet positions) {
    int[] rows = batch.selection();
    int kept = 0;
    for (int i = 0; i < batch.selectedCount(); i++) {
      if (positions.get((int) batch.position(rows[i]))) {
        rows[kept++] = rows[i];
      }
    }
    batch.setSelectedCount(kept);
    return kept > 0;
  }

  private BitSet live() throws IOException {
    BitSet live = new BitSet();
    while (scanner.next(batch)) {
      int first = Math.toIntExact(batch.position(0));
      if (batch.selectedCount() == batch.rowCount()) {
        live.set(first, first + batch.rowCount());
      } else {
        for (int i = 0; i < batch.selectedCount(); i++) {
          live.set(first + batch.selection()[i]);
        }
      }
    }
    return live;
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }
}
