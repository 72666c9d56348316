package dev.frazil.benchmarks.driver.data;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.PlainFileIO;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A JDBC catalog on SQLite that the driver and the workers share. */
public final class Warehouse implements AutoCloseable {
  private static final String DATABASE = "db";
  private static final String CHECKSUM = "benchmark.checksum";

  private final Path folder;
  private final Map<String, String> storage;
  private final JdbcCatalog catalog;

  /**
   * Opens or creates the catalog.
   *
   * @param storage the catalog properties that say where files are, or none for the same folder
   */
  public Warehouse(String name, Path folder, Map<String, String> storage) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.storage = storage;
    Map<String, String> properties = new HashMap<>(storage);
    properties.putIfAbsent(CatalogProperties.FILE_IO_IMPL, PlainFileIO.class.getName());
    this.catalog = SqliteCatalogs.open(name, folder, properties);
  }

  public String name() {
    return catalog.name();
  }

  /** Returns a new map of the properties for a worker, who uses its default FileIO on disk. */
  public Map<String, String> properties() {
    Map<String, String> properties = SqliteCatalogs.properties(folder);
    properties.putAll(storage);
    return properties;
  }

  public Table create(String name, Schema schema) {
    return catalog.createTable(
        TableIdentifier.of(DATABASE, name),
        schema,
        PartitionSpec.unpartitioned(),
        Map.of(TableProperties.PARQUET_COMPRESSION, "zstd"));
  }

  /** Returns the dataset's table, which is written only if no earlier run has left it. */
  public BenchTable table(Dataset dataset) {
    TableIdentifier id = TableIdentifier.of(DATABASE, dataset.name());
    Table table =
        catalog.tableExists(id) ? catalog.loadTable(id) : create(id.name(), dataset.schema());
    if (table.currentSnapshot() == null) {
      System.err.println("Writing " + id.name() + ", once...");
      fill(table, dataset);
    }
    Snapshot snapshot = table.currentSnapshot();
    return new BenchTable(table, Checksum.parse(snapshot.summary().getOrDefault(CHECKSUM, "")));
  }

  /** Makes a table here from byte-for-byte copies of the other table's data files. */
  public BenchTable copy(String name, BenchTable original) throws IOException {
    Table from = original.table();
    Table to = create(name, from.schema());
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = from.newScan().includeColumnStats().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }
    Reference.commit(to, files.parallelStream().map(file -> copy(file, from, to)).toList());
    return new BenchTable(to, original.checksum());
  }

  @Override
  public void close() {
    catalog.close();
  }

  private static void fill(Table table, Dataset dataset) {
    List<Part> parts =
        IntStream.range(0, dataset.files())
            .parallel()
            .mapToObj(file -> write(table, dataset, file))
            .toList();
    AppendFiles append = table.newAppend();
    parts.forEach(part -> part.files().forEach(append::appendFile));
    Checksum checksum = parts.stream().map(Part::checksum).reduce(Checksum.EMPTY, Checksum::plus);
    append.set(CHECKSUM, checksum.toString()).commit();
  }

  private static Part write(Table table, Dataset dataset, int file) {
    RecordChecksum checksum = new RecordChecksum();
    List<DataFile> files =
        Reference.write(table, () -> dataset.records(file).peek(checksum::add).iterator());
    return new Part(files, checksum.total());
  }

  private static DataFile copy(DataFile file, Table from, Table to) {
    String name = file.location().substring(file.location().lastIndexOf('/') + 1);
    String location = to.locationProvider().newDataLocation(name);
    try (InputStream in = from.io().newInputFile(file.location()).newStream();
        OutputStream out = to.io().newOutputFile(location).createOrOverwrite()) {
      in.transferTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return DataFiles.builder(to.spec()).copy(file).withPath(location).build();
  }

  private record Part(List<DataFile> files, Checksum checksum) {}
}
