package dev.frazil.flink.sink.simulation;

import dev.frazil.flink.sink.testing.Lake;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Files;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/** A table in memory, whose commits from the sink pass through a network that the test controls. */
final class SimulatedTable implements AutoCloseable {
  private final String name = "t" + UUID.randomUUID().toString().replace("-", "");
  private final FileIO io = new MemoryIo();
  private final boolean mergesLikeRest;
  private final UnaryOperator<TableMetadata> tampering;
  private final Consumer<BooleanSupplier> network;
  private TableMetadata stored;

  /**
   * Creates an empty table.
   *
   * @param mergesLikeRest whether a commit needs only its branch unchanged, not the whole table
   * @param network gets each commit as an action that returns whether it landed
   */
  SimulatedTable(
      boolean mergesLikeRest,
      UnaryOperator<TableMetadata> tampering,
      Consumer<BooleanSupplier> network) {
    this.mergesLikeRest = mergesLikeRest;
    this.tampering = tampering;
    this.network = network;
    store(
        TableMetadata.newTableMetadata(
            Lake.SCHEMA,
            PartitionSpec.unpartitioned(),
            "/simulated/" + name,
            Map.of(
                "commit.retry.num-retries", "1",
                "commit.retry.min-wait-ms", "1",
                "commit.manifest.min-count-to-merge", "4",
                "write.manifest.compression-codec", "uncompressed")));
    SimulatedCatalog.TABLES.put(name, this);
  }

  String name() {
    return name;
  }

  TableOperations connect() {
    return new Connection(network);
  }

  /** Returns the table as another engine sees it, with no faults. */
  Table direct() {
    return new BaseTable(new Connection(SimulatedTable::deliver), name);
  }

  static void deliver(BooleanSupplier commit) {
    if (!commit.getAsBoolean()) {
      throw new CommitFailedException("The table has changed");
    }
  }

  private boolean apply(TableMetadata base, TableMetadata updated) {
    if (base == stored) {
      store(updated);
      return true;
    }
    if (!mergesLikeRest) {
      return false;
    }
    try {
      UpdateRequirements.forUpdateTable(base, updated.changes())
          .forEach(requirement -> requirement.validate(stored));
    } catch (CommitFailedException e) {
      return false;
    }
    TableMetadata.Builder merged = TableMetadata.buildFrom(stored);
    updated.changes().forEach(change -> change.applyTo(merged));
    store(merged.build());
    return true;
  }

  private void store(TableMetadata metadata) {
    stored = tampering.apply(TableMetadata.buildFrom(metadata).discardChanges().build());
  }

  @Override
  public void close() {
    SimulatedCatalog.TABLES.remove(name);
  }

  private final class Connection implements TableOperations {
    private final Consumer<BooleanSupplier> route;
    private TableMetadata seen = stored;

    Connection(Consumer<BooleanSupplier> route) {
      this.route = route;
    }

    @Override
    public TableMetadata current() {
      return seen;
    }

    @Override
    public TableMetadata refresh() {
      seen = stored;
      return seen;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata updated) {
      route.accept(() -> apply(base, updated));
      refresh();
    }

    @Override
    public FileIO io() {
      return io;
    }

    @Override
    public String metadataFileLocation(String fileName) {
      return seen.location() + "/metadata/" + fileName;
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(seen.location(), seen.properties());
    }
  }

  /** Unlike Iceberg's own, it lets go of its files with the table. */
  private static final class MemoryIo implements FileIO {
    private static final long serialVersionUID = 1L;

    private final transient Map<String, OutputFile> files = new ConcurrentHashMap<>();

    @Override
    public InputFile newInputFile(String path) {
      OutputFile file = files.get(path);
      return file == null ? Files.localInput(path) : file.toInputFile();
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return files.computeIfAbsent(path, InMemoryOutputFile::new);
    }

    @Override
    public void deleteFile(String path) {
      files.remove(path);
    }
  }
}
