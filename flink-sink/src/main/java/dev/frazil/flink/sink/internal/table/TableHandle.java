package dev.frazil.flink.sink.internal.table;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One task's hold on the table. It loads the table on first use, and again after a close. */
public final class TableHandle implements Closeable {
  private final SinkTarget target;
  private @Nullable OpenTable open;
  private long loadedNanos;

  public TableHandle(SinkTarget target) {
    this.target = target;
  }

  public OpenTable open() {
    if (open == null) {
      open = target.access().open();
      loadedNanos = System.nanoTime();
    }
    return open;
  }

  /** Like {@link #open}, for a caller that holds on to nothing from earlier calls. */
  public OpenTable openFresh() throws IOException {
    if (isStale()) {
      close();
    }
    return open();
  }

  public boolean isStale() {
    Duration interval = target.reloadInterval();
    return open != null
        && interval != null
        && Duration.ofNanos(System.nanoTime() - loadedNanos).compareTo(interval) >= 0;
  }

  @Override
  public void close() throws IOException {
    OpenTable closing = open;
    open = null;
    if (closing != null) {
      closing.close();
    }
  }
}
