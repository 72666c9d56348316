package dev.frazil.benchmarks.driver.data;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.PlainFileIO;
import dev.frazil.testing.data.Reference;
import java.io.File;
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
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A JDBC catalog on SQLite that the driver and the workers share. */
public final class Warehouse implements AutoCloseable {
  private static final String DATABASE = "db";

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
    return create(name, schema, PartitionSpec.unpartitioned(), Map.of());
  }

  public Table create(String name, Schema schema, PartitionSpec spec, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.put(TableProperties.PARQUET_COMPRESSION, "zstd");
    return catalog.createTable(TableIdentifier.of(DATABASE, name), schema, spec, properties);
  }

  /** Returns the dataset's table, which is written only if no earlier run has left it. */
  public BenchTable table(Dataset dataset) {
    return cached(dataset.name(), dataset, table -> TableFiller.fill(table, dataset));
  }

  /** Returns a table that holds each of the dataset's files so many times, as hard links. */
  public BenchTable repeated(Dataset dataset, int times) {
    BenchTable original = table(dataset);
    return cached(dataset.name() + "_times_" + times, dataset, to -> repeat(original, to, times));
  }

  /** Returns the checksum of the dataset's rows that match, which is cached under the name. */
  public Checksum checksumWhere(Dataset dataset, String name, Predicate<Record> filter) {
    Table table = table(dataset).table();
    String key = TableFiller.CHECKSUM + "." + name;
    if (!table.properties().containsKey(key)) {
      RecordChecksum checksum = new RecordChecksum();
      for (int file = 0; file < dataset.files(); file++) {
        dataset.records(file).filter(filter).forEach(checksum::add);
      }
      table.updateProperties().set(key, checksum.total().toString()).commit();
    }
    return Checksum.parse(table.properties().getOrDefault(key, ""));
  }

  /** Makes a table here from byte-for-byte copies of the other table's data files. */
  public BenchTable copy(String name, BenchTable original) {
    Table from = original.table();
    Table to = create(name, from.schema());
    Reference.commit(to, files(from).parallelStream().map(file -> copy(file, from, to)).toList());
    return new BenchTable(to, original.checksum());
  }

  @Override
  public void close() {
    catalog.close();
  }

  private BenchTable cached(String name, Dataset dataset, Consumer<Table> fill) {
    TableIdentifier id = TableIdentifier.of(DATABASE, name);
    Table table =
        catalog.tableExists(id)
            ? catalog.loadTable(id)
            : create(
                name, dataset.schema(), PartitionSpec.unpartitioned(), dataset.tableProperties());
    if (table.currentSnapshot() == null) {
      System.err.println("Writing " + name + ", once...");
      // The filesystem connector and DuckDB would read what a broken run has left.
      File data = BenchTable.dataFolder(table).toFile();
      FileUtils.deleteDirectoryQuietly(data);
      // Iceberg's writers fail if two of them make the folder at once.
      if (!data.mkdirs()) {
        throw new IllegalStateException("Cannot make the folder " + data);
      }
      fill.accept(table);
    }
    Map<String, String> summary = table.currentSnapshot().summary();
    return new BenchTable(table, Checksum.parse(summary.getOrDefault(TableFiller.CHECKSUM, "")));
  }

  /** Each repetition gets a manifest, as if it had been a commit. */
  private static void repeat(BenchTable original, Table to, int times) {
    List<DataFile> files = files(original.table());
    Transaction all = to.newTransaction();
    Checksum checksum = Checksum.EMPTY;
    for (int time = 0; time < times; time++) {
      AppendFiles append = all.newFastAppend();
      for (DataFile file : files) {
        append.appendFile(link(file, to, time));
      }
      checksum = checksum.plus(original.checksum());
      append.set(TableFiller.CHECKSUM, checksum.toString()).commit();
    }
    all.commitTransaction();
  }

  private static List<DataFile> files(Table table) {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  private static DataFile link(DataFile file, Table to, int time) {
    Path existing = BenchTable.localPath(file.location());
    String location = to.locationProvider().newDataLocation(time + "-" + existing.getFileName());
    try {
      Files.createLink(BenchTable.localPath(location), existing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return DataFiles.builder(to.spec()).copy(file).withPath(location).build();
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
}
