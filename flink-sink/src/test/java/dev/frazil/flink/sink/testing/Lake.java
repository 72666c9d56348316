package dev.frazil.flink.sink.testing;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.testing.catalog.CommitFault;
import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.StorageProbe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

/** A catalog with probed storage. Tests look at its tables through Iceberg's own code. */
public final class Lake implements AutoCloseable {
  public static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "part", Types.IntegerType.get()));
  public static final PartitionSpec BY_PART =
      PartitionSpec.builderFor(SCHEMA).identity("part").build();

  private static final String NAME = "lake";
  private static final Namespace DATABASE = Namespace.of("db");

  /** The kinds of catalog. */
  public enum Kind {
    JDBC,
    REST
  }

  /** A commit that the catalog answers with an error, and applies when the test says so. */
  public record HeldCommit(BooleanSupplier arrived, BooleanSupplier apply) {}

  private final StorageProbe storage = StorageProbe.create();
  private final RestCatalogServer server;
  private final JdbcCatalog backend;
  private final Map<String, String> properties;
  private final Map<Table, TableIdentifier> identifiers = new HashMap<>();

  public Lake(Kind kind, Path folder) {
    server = kind == Kind.REST ? RestCatalogServer.start(folder) : null;
    backend = server == null ? SqliteCatalogs.open(NAME, folder) : server.backend();
    properties = server == null ? SqliteCatalogs.properties(folder) : server.properties();
    if (server == null) {
      properties.put(CatalogProperties.CATALOG_IMPL, FaultyJdbcCatalog.class.getName());
    }
    properties.putAll(storage.properties());
    backend.createNamespace(DATABASE);
  }

  public StorageProbe storage() {
    return storage;
  }

  public Table create(String name) {
    return create(name, SCHEMA, PartitionSpec.unpartitioned(), Map.of());
  }

  public Table create(
      String name, Schema schema, PartitionSpec spec, Map<String, String> settings) {
    TableIdentifier identifier = TableIdentifier.of(DATABASE, name);
    Table table = backend.createTable(identifier, schema, spec, settings);
    identifiers.put(table, identifier);
    return table;
  }

  public void drop(Table table) {
    backend.dropTable(identifiers.get(table), false);
  }

  public TableLoader loader(Table table) {
    return TableLoader.fromCatalog(CatalogLoader.of(NAME, properties), identifiers.get(table));
  }

  /** Starts a sink of one row for each id, over three values of {@code part}. */
  public FrazilSink.Builder sink(DataStream<Long> ids, Table table) {
    return FrazilSink.forRowData(rows(ids, 3)).tableLoader(loader(table));
  }

  public static DataStream<RowData> rows(DataStream<Long> ids, int parts) {
    DataStream<RowData> rows =
        ids.map(id -> row(id, parts), InternalTypeInfo.of(FlinkTypes.toFlink(SCHEMA)));
    rows.getTransformation()
        .setParallelism(ids.getParallelism(), ids.getTransformation().isParallelismConfigured());
    return rows;
  }

  public static RowData row(long id, int parts) {
    return GenericRowData.of(id, StringData.fromString("row " + id), (int) (id % parts));
  }

  /** Has the next commit land while its sender sees an error. Returns whether that has happened. */
  public BooleanSupplier loseNextReply(Table table) {
    if (server != null) {
      return server.loseNextCommitReply()::happened;
    }
    CompletableFuture<Void> lost = new CompletableFuture<>();
    FaultyJdbcCatalog.onNextCommit(
        table.uuid().toString(),
        (operations, base, updated) -> {
          operations.commit(base, updated);
          lost.complete(null);
          throw unknown();
        });
    return lost::isDone;
  }

  public HeldCommit holdNextCommit(Table table) {
    if (server != null) {
      CommitFault fault = server.holdNextCommit();
      return new HeldCommit(fault::happened, fault::apply);
    }
    CompletableFuture<BooleanSupplier> held = new CompletableFuture<>();
    FaultyJdbcCatalog.onNextCommit(
        table.uuid().toString(),
        (operations, base, updated) -> {
          held.complete(() -> swap(table, base, updated));
          throw unknown();
        });
    return new HeldCommit(held::isDone, () -> held.join().getAsBoolean());
  }

  private boolean swap(Table table, TableMetadata base, TableMetadata updated) {
    TableOperations operations =
        ((HasTableOperations) backend.loadTable(identifiers.get(table))).operations();
    if (!operations.current().metadataFileLocation().equals(base.metadataFileLocation())) {
      return false;
    }
    operations.commit(operations.current(), updated);
    return true;
  }

  private static RuntimeException unknown() {
    return new CommitStateUnknownException(new IllegalStateException("The connection broke"));
  }

  public static List<Long> range(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  public static List<Long> ids(Table table) {
    return ids(Reference.read(table));
  }

  public static List<Long> ids(List<Record> records) {
    return records.stream().map(record -> (Long) record.getField("id")).sorted().toList();
  }

  public static List<DataFile> files(Table table) {
    table.refresh();
    List<DataFile> files = new ArrayList<>();
    table.newScan().includeColumnStats().planFiles().forEach(task -> files.add(task.file()));
    return files;
  }

  public static List<Snapshot> snapshots(Table table) {
    table.refresh();
    List<Snapshot> snapshots = new ArrayList<>();
    table.snapshots().forEach(snapshots::add);
    return snapshots;
  }

  public static void awaitRows(Table table, long rows) {
    Job.eventually()
        .untilAsserted(
            () -> {
              table.refresh();
              assertThat(table.currentSnapshot()).isNotNull();
              assertThat(Long.parseLong(table.currentSnapshot().summary().get("total-records")))
                  .isGreaterThanOrEqualTo(rows);
            });
  }

  /** Waits for enough rows, and requires that they are the ids from 1 to this one, once each. */
  public static void awaitIdsUpTo(Table table, long last) {
    awaitRows(table, last);
    assertThat(ids(table)).isEqualTo(range(1, last));
  }

  @Override
  public void close() {
    if (server == null) {
      backend.close();
    } else {
      server.close();
    }
    storage.close();
  }
}
