package dev.frazil.flink.source;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.source.internal.MappedSource;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.StorageCall;
import dev.frazil.testing.storage.StorageProbe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A catalog for one test. Its probe sees what Frazil does to storage, but not the test itself. */
public final class Warehouse implements BeforeEachCallback, AfterEachCallback {
  public static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get()));

  private Path folder;
  private JdbcCatalog catalog;
  private StorageProbe probe;

  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    folder = Files.createTempDirectory("frazil-source");
    catalog = SqliteCatalogs.open("lake", folder);
    catalog.createNamespace(Namespace.of("db"));
    probe = StorageProbe.create();
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    probe.close();
    catalog.close();
    FileUtils.deleteDirectory(folder.toFile());
  }

  public StorageProbe probe() {
    return probe;
  }

  public Table create(String name) {
    return create(name, SCHEMA, PartitionSpec.unpartitioned(), Map.of());
  }

  public Table create(
      String name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    return catalog.createTable(TableIdentifier.of("db", name), schema, spec, properties);
  }

  public void drop(String name) {
    catalog.dropTable(TableIdentifier.of("db", name), false);
  }

  public FrazilSource.Builder source(String name) {
    return FrazilSource.forRowData().tableLoader(loader(name));
  }

  TableLoader loader(String name) {
    Map<String, String> options = SqliteCatalogs.properties(folder);
    options.putAll(probe.properties());
    options.put("catalog-type", "jdbc");
    options.remove("type");
    options.remove("catalog-impl");
    return TableLoader.fromCatalog(
        CatalogLoader.of("lake", options), TableIdentifier.of("db", name));
  }

  public static ScanSpec spec(FrazilSource.Builder source) {
    return ((ScanSource) source.build()).spec();
  }

  /** Also serves a changelog, whose source only a job can hold. */
  public static ScanSpec streamSpec(FrazilSource.Builder source) {
    Transformation<?> operator =
        source.buildStream(Jobs.environment(), RowConverter.toRow()).getTransformation();
    while (!(operator instanceof SourceTransformation<?, ?, ?> readers)) {
      operator = operator.getInputs().get(0);
    }
    return ((MappedSource<?>) readers.getSource()).scan().spec();
  }

  public List<String> openedDataFiles() {
    return probe.calls(Operation.OPEN, ".parquet").stream()
        .map(StorageCall::path)
        .distinct()
        .toList();
  }

  public static List<Long> ids(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  public static List<Record> rows(Table table, long first, long last) {
    List<Record> rows = new ArrayList<>();
    for (long id : ids(first, last)) {
      Record row = GenericRecord.create(table.schema());
      row.set(0, id);
      row.set(1, "name-" + id % 3);
      rows.add(row);
    }
    return rows;
  }

  /** Appends the rows with these ids, and returns the snapshot. */
  public static long append(Table table, long first, long last) {
    Reference.append(table, rows(table, first, last));
    return table.currentSnapshot().snapshotId();
  }
}
