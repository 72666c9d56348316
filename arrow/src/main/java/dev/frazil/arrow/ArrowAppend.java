package dev.frazil.arrow;

import dev.frazil.arrow.internal.ArrowTypes;
import dev.frazil.arrow.internal.RuntimeLease;
import dev.frazil.arrow.internal.append.RootCopy;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.engine.internal.write.WriteSettings;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Appends Arrow batches to an Iceberg table. Nothing is visible before {@link #commit}, and closing
 * discards what has not been committed. After a failure, only {@link #close} may be called. One
 * thread uses it at a time.
 */
public final class ArrowAppend implements Closeable {
  private static final String ENGINE_PROPERTY = "frazil.write.engine";
  private static final long MAX_MEMORY_BYTES = 256L << 20;

  private final Table table;
  private final RuntimeLease lease;
  private final IoScope scope;
  private final TableWriter writer;
  private final Batch batch;
  private boolean usable = true;

  private ArrowAppend(Table table, RuntimeLease lease) {
    this.table = table;
    this.lease = lease;
    this.scope = lease.openScope(table.io());
    try {
      this.writer = TableWriter.open(table, settings(table), scope);
    } catch (RuntimeException e) {
      scope.close();
      throw e;
    }
    this.batch = writer.newBatch();
  }

  /** Starts an append with the table's present schema, partition spec and write properties. */
  public static ArrowAppend open(Table table) {
    return start(table, null);
  }

  /** Starts an append that uploads on this runtime, which the caller closes afterwards. */
  public static ArrowAppend open(Table table, IoRuntime runtime) {
    return start(table, Objects.requireNonNull(runtime, "runtime"));
  }

  private static ArrowAppend start(Table table, @Nullable IoRuntime runtime) {
    RuntimeLease lease = new RuntimeLease(runtime);
    try {
      return new ArrowAppend(table, lease);
    } catch (RuntimeException e) {
      lease.close();
      throw e;
    }
  }

  /** Returns the table's schema as Arrow. Batches may differ from it where no value can be lost. */
  public Schema schema() {
    return ArrowTypes.schema(batch.schema());
  }

  /**
   * Writes the rows of a batch, whose columns are matched by name. The batch stays the caller's.
   *
   * @throws IllegalArgumentException if a column or a value does not fit the table
   */
  public void write(VectorSchemaRoot root) throws IOException {
    begin();
    RootCopy copy = new RootCopy(table.name(), batch.schema(), root);
    for (int first = 0; first < root.getRowCount(); first += batch.rowCount()) {
      copy.fill(batch, first, Math.min(batch.capacity(), root.getRowCount() - first));
      writer.write(batch);
    }
    usable = true;
  }

  /** Writes the remaining batches of a reader, and leaves it open. */
  public void write(ArrowReader reader) throws IOException {
    while (true) {
      begin();
      boolean loaded = reader.loadNextBatch();
      usable = true;
      if (!loaded) {
        return;
      }
      write(reader.getVectorSchemaRoot());
    }
  }

  /**
   * Adds the rows written since the last commit to the table, as one snapshot, or none if there are
   * no rows. More may be written afterwards.
   */
  public void commit() throws IOException {
    begin();
    List<DataFile> files = writer.complete();
    if (!files.isEmpty()) {
      AppendFiles append = table.newAppend();
      files.forEach(append::appendFile);
      try {
        append.commit();
      } catch (RuntimeException e) {
        // After any other failure the commit may have landed, so its files must stay.
        if (e instanceof CleanableFailure) {
          CatalogUtil.deleteFiles(
              scope.fileIO(), files.stream().map(DataFile::location).toList(), "data");
        }
        throw e;
      }
    }
    usable = true;
  }

  @Override
  public void close() throws IOException {
    usable = false;
    try (lease;
        scope) {
      writer.close();
    }
  }

  /** Marks the append as failed until the call that follows has succeeded. */
  private void begin() {
    if (!usable) {
      throw new IllegalStateException(
          "The append to table %s has failed or is closed. Open a new one, and write again what was not committed"
              .formatted(table.name()));
    }
    usable = false;
  }

  private static WriteSettings settings(Table table) {
    Map<String, String> properties = table.properties();
    return new WriteSettings(
        table.schema(),
        table.spec(),
        FileFormat.fromString(
            properties.getOrDefault(
                TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT)),
        properties,
        PropertyUtil.propertyAsLong(
            properties,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT),
        Math.min(MAX_MEMORY_BYTES, Runtime.getRuntime().maxMemory() / 4),
        properties.getOrDefault(ENGINE_PROPERTY, EngineChoice.AUTO),
        0,
        0,
        UUID.randomUUID().toString());
  }
}
