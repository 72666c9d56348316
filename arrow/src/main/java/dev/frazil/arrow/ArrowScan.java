package dev.frazil.arrow;

import dev.frazil.arrow.internal.scan.ColumnSelection;
import dev.frazil.arrow.internal.scan.ScanPlan;
import dev.frazil.arrow.internal.scan.TableArrowReader;
import dev.frazil.engine.ScanEngine;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.engine.internal.filter.ScanFilters;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.io.IoRuntime;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Iceberg table as Arrow batches, with its deletes and a filter applied. Set what is
 * needed, then {@link #open} any number of readers.
 */
public final class ArrowScan {
  private static final String ENGINE_PROPERTY = "frazil.scan.engine";

  private final Table table;
  private @Nullable List<String> columns;
  private Expression filter = Expressions.alwaysTrue();
  private boolean caseSensitive = true;
  private @Nullable Long snapshotId;
  private @Nullable Iterable<? extends FileScanTask> tasks;
  private long limit = Long.MAX_VALUE;
  private @Nullable String engine;
  private int batchRows = 4096;
  private @Nullable IoRuntime runtime;
  private int parallelism = 1;
  private long memoryLimitBytes = 64L << 20;

  private ArrowScan(Table table) {
    this.table = table;
  }

  /** Starts a scan of all rows and columns of the table's current snapshot. */
  public static ArrowScan of(Table table) {
    return new ArrowScan(Objects.requireNonNull(table, "table"));
  }

  /**
   * Reads only these columns, in this order: "a", a struct's field "s.b", or "_pos" and its kin.
   */
  public ArrowScan select(String... names) {
    this.columns = List.of(names);
    return this;
  }

  /**
   * Keeps only the rows that match this and every earlier filter. Null and NaN are neither less nor
   * greater than a value, and both are unequal to it.
   */
  public ArrowScan filter(Expression expression) {
    this.filter = Expressions.and(filter, expression);
    return this;
  }

  /** Sets whether the case of column names counts, as it does by default. */
  public ArrowScan caseSensitive(boolean sensitive) {
    this.caseSensitive = sensitive;
    return this;
  }

  /** Reads this snapshot, with the schema that it had. */
  public ArrowScan useSnapshot(long id) {
    this.snapshotId = id;
    return this;
  }

  /**
   * Reads these tasks of the table instead of planning. They are taken as they are needed, and
   * their own residuals are ignored in favour of {@link #filter}. The caller closes the iterable.
   */
  public ArrowScan tasks(Iterable<? extends FileScanTask> planned) {
    this.tasks = Objects.requireNonNull(planned, "tasks");
    return this;
  }

  /** Stops after this many rows. */
  public ArrowScan limit(long rows) {
    this.limit = atLeast(0, rows, "limit");
    return this;
  }

  /** Names the engine, or "auto". The default is the table's {@code frazil.scan.engine}. */
  public ArrowScan engine(String name) {
    this.engine = Objects.requireNonNull(name, "engine");
    return this;
  }

  /** Sets the most rows in a batch, 4,096 by default. */
  public ArrowScan batchRows(int rows) {
    this.batchRows = (int) atLeast(1, rows, "batchRows");
    return this;
  }

  /** Fetches and decodes on this runtime, which the caller closes after the readers. */
  public ArrowScan runtime(IoRuntime ioRuntime) {
    this.runtime = Objects.requireNonNull(ioRuntime, "runtime");
    return this;
  }

  /**
   * Runs this many decoders at once on the runtime's {@code cpu()}, and returns batches in no set
   * order. With 1, the default, the reader's caller decodes, in the order of the tasks.
   */
  public ArrowScan parallelism(int decoders) {
    this.parallelism = (int) atLeast(1, decoders, "parallelism");
    return this;
  }

  /**
   * Sets how much Arrow memory the current batch and those decoded ahead may take, 64 MiB by
   * default. A single batch that is larger is still returned.
   */
  public ArrowScan memoryLimitBytes(long bytes) {
    this.memoryLimitBytes = atLeast(1, bytes, "memoryLimitBytes");
    return this;
  }

  /**
   * Returns a reader that touches storage only once a batch is asked for. The caller closes it.
   *
   * @throws IllegalArgumentException for an unknown column, snapshot or engine, or a bad filter
   */
  public ArrowReader open(BufferAllocator allocator) {
    try {
      return new TableArrowReader(allocator, plan(), runtime);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "Cannot read table %s: %s".formatted(table.name(), e.getMessage()), e);
    }
  }

  private ScanPlan plan() {
    TableScan scan = table.newScan().caseSensitive(caseSensitive);
    if (snapshotId != null) {
      scan = scan.useSnapshot(snapshotId);
    }
    Schema schema = scan.schema();
    ScanFilters filters = new ScanFilters(filter, schema, caseSensitive);
    String engineName =
        engine != null
            ? engine
            : table.properties().getOrDefault(ENGINE_PROPERTY, EngineChoice.AUTO);
    EngineChoice.of(ScanEngine.class, engineName);
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    ScanRequest request =
        new ScanRequest(
            table,
            schema,
            columns == null
                ? schema
                : ColumnSelection.select(table, schema, columns, caseSensitive),
            filters.forRows(),
            caseSensitive,
            mapping == null ? null : NameMappingParser.fromJson(mapping),
            engineName,
            batchRows);
    return new ScanPlan(
        request,
        scan.filter(filters.forFiles(table.schema())),
        tasks,
        limit,
        parallelism,
        memoryLimitBytes);
  }

  private static long atLeast(long least, long value, String name) {
    if (value < least) {
      throw new IllegalArgumentException(
          "%s must be at least %d, got %d".formatted(name, least, value));
    }
    return value;
  }
}
