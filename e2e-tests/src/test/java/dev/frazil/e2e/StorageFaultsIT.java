package dev.frazil.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.e2e.child.ClusterSettings;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.proxy.Fault;
import dev.frazil.testing.proxy.FaultProxy;
import dev.frazil.testing.s3.ExpiringCredentials;
import dev.frazil.testing.s3.S3Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** SQL jobs on an object store that misbehaves. Restarts are off, so one would fail its test. */
@Tag("services")
class StorageFaultsIT {
  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      new MiniClusterExtension(
          new MiniClusterResourceConfiguration.Builder()
              .setConfiguration(ClusterSettings.create())
              .setNumberSlotsPerTaskManager(8)
              .build());

  private static final String FOLLOW =
      "SELECT id FROM lake.db.t /*+ OPTIONS('streaming' = 'true', 'monitor-interval' = '200ms',"
          + " 'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL') */";
  private static final String TOTALS = "SELECT COUNT(name), SUM(id) FROM lake.db.t";

  @AutoClose S3Lake lake;
  private FaultProxy proxy;
  private Table table;
  private Map<String, String> options;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    lake = S3Lake.start(folder);
    proxy = lake.proxy();
    table = lake.createTable("t");
    options = lake.catalogOptions();
  }

  @Test
  void fourConnectionsServeAStreamAndQueriesThatStopEarly() throws Exception {
    options.put("io-impl", CountingS3FileIO.class.getName());
    options.put("http-client.apache.max-connections", "4");
    // Every commit rewrites the list of snapshots, so keep the rest of its work small.
    table.updateProperties().set("write.metadata.previous-versions-max", "1").commit();
    Reference.append(table, Ids.rows(1, 1));
    TableEnvironment batch = session("batch");

    try (CloseableIterator<Row> stream = session("streaming").executeSql(FOLLOW).collect()) {
      CompletableFuture<List<Long>> streamed = takeSorted(stream, 500);
      for (int id = 2; id <= 500; id++) {
        Reference.append(table, Ids.rows(id, id));
        if (id % 10 == 0) {
          assertThat(query(batch, "SELECT id FROM lake.db.t LIMIT 1")).hasSize(1);
        }
      }
      assertThat(streamed.get()).isEqualTo(Ids.upTo(500));
    }

    assertThat(CountingS3FileIO.STREAMS_OPENED).hasValueGreaterThan(500);
    await().untilAsserted(() -> assertThat(CountingS3FileIO.OPEN_STREAMS.values()).isEmpty());
  }

  @Test
  void jobsOutliveTheirTokensAndStorageCredentials() throws Exception {
    Duration lifetime = Duration.ofSeconds(8);
    ExpiringCredentials credentials =
        ExpiringCredentials.enforcedBy(proxy, S3Server.shared(), lifetime);
    lake.rest().requireTokens(lifetime).vendCredentials(credentials);
    options = lake.catalogOptions();
    options.remove("s3.access-key-id");
    options.remove("s3.secret-access-key");
    long rows = 100 * 4 * lifetime.toSeconds();

    try (CloseableIterator<Row> stream = session("streaming").executeSql(FOLLOW).collect()) {
      CompletableFuture<List<Long>> streamed = takeSorted(stream, rows);
      insertIds(rows, 100).await();
      assertThat(streamed.get()).isEqualTo(Ids.upTo(rows));
    }

    assertThat(Ids.sortedIn(table)).isEqualTo(Ids.upTo(rows));
    assertThat(credentials.issued()).isGreaterThan(4);
  }

  @Test
  void readResumesWhenEveryThirdReplyIsCut() throws Exception {
    Ids.fill(table, 20, 50_000);
    proxy.injectEvery(3, Fault.CUT_BODY, request -> true);

    assertThat(query(session("batch"), TOTALS))
        .containsExactly(Row.of(1_000_000L, 500_000_500_000L));
    assertThat(proxy.injected(Fault.CUT_BODY)).isGreaterThan(6);
  }

  @Test
  void readGivesUpAndNamesTheFileWhenEveryReplyIsCut() {
    String file = Reference.append(table, Ids.rows(1, 50_000)).get(0).location();
    proxy.injectEvery(1, Fault.CUT_BODY, request -> request.is("GET", ".parquet"));

    assertThatThrownBy(() -> query(session("batch"), TOTALS)).hasStackTraceContaining(file);
    assertThat(proxy.requests("GET", ".parquet")).hasSizeBetween(2, 100);
  }

  @Test
  void writeAndReadFinishWhenOneRequestInTwentyFails() throws Exception {
    table.updateSpec().addField(Expressions.bucket("id", 16)).commit();
    Fault[] faults = {Fault.SLOW_DOWN, Fault.CUT_CONNECTION, Fault.CUT_BODY};
    proxy.injectRandomly(0.05, 7, faults);

    insertIds(20_000, 2_000).await();

    assertThat(faults).allMatch(fault -> proxy.injected(fault) > 0);
    assertThat(Ids.sortedIn(table)).isEqualTo(Ids.upTo(20_000));
    proxy.resetCounts();

    assertThat(query(session("batch"), TOTALS)).containsExactly(Row.of(20_000L, 200_010_000L));
    assertThat(faults).anyMatch(fault -> proxy.injected(fault) > 0);
  }

  private TableEnvironment session(String mode) {
    Configuration configuration = new Configuration();
    configuration.setString("execution.runtime-mode", mode);
    configuration.setString("restart-strategy.type", "none");
    configuration.setString("parallelism.default", "2");
    TableEnvironment session = TableEnvironment.create(configuration);
    session.executeSql(Sql.createCatalog(options));
    return session;
  }

  private TableResult insertIds(long count, long rowsPerSecond) {
    TableEnvironment session = session("streaming");
    session.getConfig().set("execution.checkpointing.interval", "500 ms");
    session.executeSql(Sql.createIds(count, rowsPerSecond));
    return session.executeSql("INSERT INTO lake.db.t SELECT * FROM ids");
  }

  private static List<Row> query(TableEnvironment session, String sql) throws Exception {
    List<Row> rows = new ArrayList<>();
    try (CloseableIterator<Row> result = session.executeSql(sql).collect()) {
      result.forEachRemaining(rows::add);
    }
    return rows;
  }

  private static CompletableFuture<List<Long>> takeSorted(CloseableIterator<Row> rows, long count) {
    return CompletableFuture.supplyAsync(
        () ->
            Stream.generate(rows::next)
                .limit(count)
                .map(row -> row.<Long>getFieldAs(0))
                .sorted()
                .toList());
  }
}
