package dev.frazil.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.StartingStrategy;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.maintenance.FrazilMaintenance;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.flink.source.FrazilSource;
import dev.frazil.io.BoundCatalogs;
import dev.frazil.io.ByteRange;
import dev.frazil.io.FileRead;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import dev.frazil.io.IoSettings;
import dev.frazil.io.PendingRead;
import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.data.Reference;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The Java of the pages on DataStream, maintenance and storage. */
class ManualJavaTest {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "name", Types.StringType.get()));

  @RegisterExtension static final MiniClusterExtension FLINK = ManualCluster.extension();

  @AutoClose RestCatalogServer rest;
  private final List<String> decoded = new ArrayList<>();
  private StreamExecutionEnvironment env;
  private Table stored;
  private DataFile lastFile;

  @BeforeEach
  void storeFiveFiles(@TempDir Path folder) {
    env = StreamExecutionEnvironment.getExecutionEnvironment();
    rest = RestCatalogServer.start(folder);
    rest.backend().createNamespace(Namespace.of("db"));
    stored = rest.backend().createTable(TableIdentifier.of("db", "events"), SCHEMA);
    for (long id = 98; id <= 102; id++) {
      lastFile =
          Reference.append(
                  stored, List.of(GenericRecord.create(SCHEMA).copy("id", id, "name", "n")))
              .get(0);
    }
  }

  @Test
  void readingAndWriting() throws Exception {
    Table copied = rest.backend().createTable(TableIdentifier.of("db", "copy"), SCHEMA);

    CatalogLoader catalog =
        CatalogLoader.of("lake", Map.of("catalog-type", "rest", "uri", rest.uri()));
    TableLoader events = TableLoader.fromCatalog(catalog, TableIdentifier.of("db", "events"));
    TableLoader copy = TableLoader.fromCatalog(catalog, TableIdentifier.of("db", "copy"));
    DataStream<RowData> rows =
        FrazilSource.forRowData()
            .tableLoader(events)
            .select("id", "name")
            .filters(List.of(Expressions.greaterThan("id", 100)))
            .buildStream(env);
    FrazilSink.forRowData(rows).tableLoader(copy).append();
    env.execute();

    copied.refresh();
    assertThat(Reference.read(copied)).map(row -> row.get(0)).containsExactlyInAnyOrder(101L, 102L);
  }

  @Test
  void followingATable() throws Exception {
    TableLoader events = events();

    DataStream<RowData> rows =
        FrazilSource.forRowData()
            .tableLoader(events)
            .streaming(true)
            .streamingStartingStrategy(StartingStrategy.TABLE_SCAN_THEN_INCREMENTAL)
            .monitorInterval(Duration.ofSeconds(10))
            .buildStream(env);

    assertThat(rows.map(row -> row.getLong(0)).executeAndCollect(5))
        .containsExactlyInAnyOrder(98L, 99L, 100L, 101L, 102L);
  }

  @Test
  void yourOwnThreads() throws Exception {
    DataStream<RowData> rows =
        FrazilSource.forRowData()
            .tableLoader(events())
            .ioRuntime(settings -> IoRuntime.on(Pools.IO, Pools.CPU, settings))
            .buildStream(env);

    assertThat(rows.executeAndCollect(10)).hasSize(5);
    assertThat(Pools.IO.getTaskCount()).isPositive();
  }

  @Test
  void maintenanceAsAJobOfItsOwn() throws Exception {
    TableLoader events = events();
    env.setRuntimeMode(RuntimeExecutionMode.BATCH);

    FrazilMaintenance.forTable(env, events)
        .set("flink-maintenance.rewrite.enabled", "true")
        .append();
    env.execute();

    stored.refresh();
    assertThat(stored.currentSnapshot().summary()).containsEntry("total-data-files", "1");
  }

  @Test
  void storageFromJava() throws Exception {
    Map<String, String> properties = rest.properties();
    String location = lastFile.location();
    long length = lastFile.fileSizeInBytes();
    List<ByteRange> ranges = List.of(new ByteRange(0, 4), new ByteRange(length - 4, 4));

    try (IoRuntime runtime = IoRuntime.shared(IoSettings.defaults())) {
      Catalog catalog = BoundCatalogs.load("lake", properties, null, runtime);
      Table table = catalog.loadTable(TableIdentifier.of("db", "events"));

      try (IoScope scope = IoScope.open(table.io());
          FileRead file = scope.openRead(location, length)) {
        for (PendingRead range : file.read(ranges)) {
          try (range) {
            decode(range.await());
          }
        }
      }
    }

    assertThat(decoded).containsExactly("PAR1", "PAR1");
  }

  private void decode(ByteBuffer bytes) {
    decoded.add(StandardCharsets.US_ASCII.decode(bytes).toString());
  }

  private TableLoader events() {
    return TableLoader.fromCatalog(
        CatalogLoader.of("lake", rest.properties()), TableIdentifier.of("db", "events"));
  }

  private static final class Pools {
    static final ThreadPoolExecutor IO = pool();
    static final ThreadPoolExecutor CPU = pool();

    private static ThreadPoolExecutor pool() {
      return new ThreadPoolExecutor(0, 64, 1, TimeUnit.SECONDS, new SynchronousQueue<>());
    }
  }
}
