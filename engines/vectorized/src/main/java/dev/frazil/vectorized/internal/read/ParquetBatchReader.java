package dev.frazil.vectorized.internal.read;

import static java.util.Objects.requireNonNull;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.batch.Batch;
import dev.frazil.io.ByteRange;
import dev.frazil.io.IoScope;
import dev.frazil.io.PendingRead;
import dev.frazil.vectorized.internal.read.file.FileBytes;
import dev.frazil.vectorized.internal.read.file.Footer;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import dev.frazil.vectorized.internal.read.page.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a file through its stages: the tail, the footer, the indexes that a filter can use, and the
 * rows. Each stage asks for the bytes of the next, so all can advance while the file awaits its
 * turn.
 */
final class ParquetBatchReader implements BatchReader {
  private final FileScan scan;
  private final Workspace workspace;
  private final FileBytes bytes;
  private long footerOffset;
  private @Nullable PendingRead footer;
  private @Nullable SplitPlanner planner;
  private @Nullable SplitRows rows;
  private @Nullable RuntimeException failure;
  private boolean finished;
  private boolean closed;

  ParquetBatchReader(FileScan scan, IoScope scope, Workspace workspace) {
    this.scan = scan;
    this.workspace = workspace;
    this.bytes = new FileBytes(scope, scan.file().location(), scan.file().fileSizeInBytes());
  }

  @Override
  public void prefetch() {
    if (!closed && failure == null && !bytes.isSmall()) {
      try {
        advance(false);
      } catch (RuntimeException e) {
        failure = e;
      }
    }
  }

  private void advance(boolean wait) {
    if (footer == null && (wait || bytes.hasTrailer())) {
      ByteRange range = bytes.locateFooter();
      footerOffset = range.offset();
      footer = bytes.read(List.of(range)).get(0);
    }
    if (footer != null && planner == null && (wait || footer.future().isDone())) {
      planner =
          new SplitPlanner(
              scan, new Footer(FileBytes.take(footer), footerOffset), bytes, workspace);
    }
    if (planner != null && rows == null && (wait || planner.isReady())) {
      rows = planner.askForRows();
    }
  }

  @Override
  public boolean next(Batch batch) throws IOException {
    batch.reset();
    if (finished) {
      return false;
    }
    if (failure == null) {
      if (closed) {
        throw new IOException("The reader of " + scan.file().location() + " is closed");
      }
      try {
        advance(true);
        if (requireNonNull(rows).next(batch)) {
          return true;
        }
        finished = true;
        close();
        return false;
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    close();
    if (failure instanceof UncheckedIOException e) {
      throw e.getCause();
    }
    if (failure instanceof UnreadableException e) {
      throw new IOException(
          "Cannot read %s: %s".formatted(scan.file().location(), e.getMessage()), e);
    }
    throw failure;
  }

  @Override
  public boolean filteredExactly() {
    return true;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      // First, so that closing one chunk does not start the requests of the next.
      bytes.close();
      if (rows != null) {
        rows.close();
      }
    }
  }
}
