package dev.frazil.flink.source.internal.lookup;

import dev.frazil.flink.internal.options.LookupOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.connector.source.lookup.LookupOptions.LookupCacheType;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers a lookup join's probes. A probe that comes after the interval first looks for a new
 * snapshot and waits for the cache to follow, so no answer is staler than the interval.
 */
// The codec is set by open.
@SuppressWarnings("NullAway.Init")
public final class TableLookup extends LookupFunction {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(TableLookup.class);
  private static final long RETRY_PAUSE_MILLIS = 200;

  private final LookupSpec spec;
  private transient RowCodec codec;
  private transient boolean keepsAll;
  private transient @Nullable OpenTable open;
  private transient @Nullable RowCache cache;
  private transient @Nullable Long snapshotId;
  private transient long lookedAtNanos;

  public TableLookup(LookupSpec spec) {
    this.spec = spec;
  }

  @Override
  public void open(FunctionContext context) {
    codec = new RowCodec(spec);
    keepsAll = spec.cache().type() == null || spec.cache().type() == LookupCacheType.FULL;
  }

  @Override
  public Collection<RowData> lookup(RowData probe) {
    RowData key = codec.normalize((GenericRowData) probe);
    if (key == null) {
      return List.of();
    }
    for (int retries = 0; ; retries++) {
      try {
        followTable();
        List<RowData> rows = new ArrayList<>(1);
        if (cache != null) {
          cache.find(key).forEach(row -> rows.add(codec.decodeRow(row)));
        }
        return rows;
      } catch (IOException | RuntimeException e) {
        close();
        // Unchecked, since Flink would put the key, which is a user's data, into the message.
        RuntimeException failure =
            new FlinkRuntimeException(
                "Cannot look up rows of table %s: %s".formatted(spec.table(), e.getMessage()), e);
        if (e instanceof CacheOverflow || retries == spec.cache().maxRetries()) {
          throw failure;
        }
        LOG.warn("A lookup failed, and will be tried again", failure);
        pause(retries, failure);
      }
    }
  }

  private void followTable() throws IOException {
    long now = System.nanoTime();
    Duration interval = keepsAll ? spec.cache().fullInterval() : spec.cache().partialInterval();
    if (open == null) {
      open = spec.table().open();
    } else if (Duration.ofNanos(now - lookedAtNanos).compareTo(interval) >= 0) {
      open.table().refresh();
    } else {
      return;
    }
    Snapshot snapshot = spec.snapshot().resolve(open.table());
    if (snapshot == null) {
      dropCache();
    } else if (!Objects.equals(snapshotId, snapshot.snapshotId())) {
      moveTo(new TableRows(spec, open), snapshot.snapshotId());
    }
    // From the end, or a load that takes longer than the interval would serve one probe only.
    lookedAtNanos = System.nanoTime();
  }

  private void moveTo(TableRows table, long snapshot) throws IOException {
    if (cache == null) {
      cache = keepsAll ? new FullCache(table, codec) : new PartialCache(table, codec);
    }
    if (cache.moveTo(snapshot)) {
      snapshotId = snapshot;
      return;
    }
    if (spec.cache().type() == LookupCacheType.FULL) {
      throw new CacheOverflow();
    }
    LOG.warn(
        "Table {} outgrows {} and {}, so from now on a lookup of a new key scans its files",
        spec.table(),
        LookupOptions.MEMORY_BUDGET.key(),
        LookupOptions.DISK_BUDGET.key());
    dropCache();
    keepsAll = false;
    moveTo(table, snapshot);
  }

  private static void pause(int retries, RuntimeException failure) {
    try {
      Thread.sleep(RETRY_PAUSE_MILLIS << Math.min(retries, 5));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure;
    }
  }

  private void dropCache() {
    IOUtils.closeQuietly(cache);
    cache = null;
    snapshotId = null;
  }

  @Override
  public void close() {
    dropCache();
    IOUtils.closeQuietly(open);
    open = null;
  }

  /** A failure that no further try would mend. */
  private static final class CacheOverflow extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    CacheOverflow() {
      super(
          "its rows or files do not fit a full cache. Raise %s or %s, or remove %s."
              .formatted(
                  LookupOptions.MEMORY_BUDGET.key(),
                  LookupOptions.DISK_BUDGET.key(),
                  LookupOptions.CACHE.key()));
    }
  }
}
