package dev.frazil.e2e.plugin;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.FileScanner;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.ScanEngine;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.batch.LongVector;
import java.util.Optional;

/**
 * An engine on the public API alone, which can be told from the real ones: it gives each row's
 * position as its first column, a long, and null for the others.
 */
public final class PositionsEngine implements ScanEngine {
  @Override
  public String name() {
    return "positions";
  }

  @Override
  public int priority() {
    return -1;
  }

  @Override
  public Optional<String> declineReason(FileScan scan) {
    return Optional.empty();
  }

  @Override
  public FileScanner open(ScanContext context) {
    return new FileScanner() {
      @Override
      public BatchReader open(FileScan scan) {
        return new Positions(scan.startPosition(), scan.file().recordCount());
      }

      @Override
      public void close() {}
    };
  }

  private static final class Positions implements BatchReader {
    private final long end;
    private long position;

    Positions(long start, long end) {
      this.position = start;
      this.end = end;
    }

    @Override
    public boolean next(Batch batch) {
      batch.reset();
      if (position >= end) {
        return false;
      }
      ((LongVector) batch.column(0)).values()[0] = position;
      for (int column = 1; column < batch.columnCount(); column++) {
        batch.column(column).setNull(0);
      }
      batch.setFirstPosition(position++);
      batch.setRowCount(1);
      return true;
    }

    @Override
    public void close() {}
  }
}
