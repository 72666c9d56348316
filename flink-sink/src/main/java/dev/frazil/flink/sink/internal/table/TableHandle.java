package dev.frazil.flink.sink.internal.table;

import dev.frazil.flink.internal.tables.OpenTable;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.util.IOUtils;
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
      open = load();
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

  private OpenTable load() {
    OpenTable loaded = target.access().open();
    TableIdentity found = TableIdentity.of(loaded.table());
    if (!found.isSameTable(target.identity())) {
      IOUtils.closeQuietly(loaded);
      throw new IllegalStateException(
          ("The job was built for table %s, but that name now stands for table %s. Submit the job"
                  + " again to write to the new table.")
              .formatted(target.identity(), found));
    }
    return loaded;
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
