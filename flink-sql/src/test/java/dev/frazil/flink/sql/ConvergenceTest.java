package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.Loopback;
import dev.frazil.testing.catalog.SqliteCatalogs;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import dev.frazil.testing.storage.ProbedFileIO;
import dev.frazil.testing.storage.StorageRule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.flink.sink.FlinkSink;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Streams an upserted table through a GROUP BY into other upsert tables. */
@Timeout(300)
class ConvergenceTest extends SqlTestBase {
  private static final int CHECKPOINTS = 8;
  private static final int CHANGES_PER_CHECKPOINT = 200;
  private static final List<Integer> FAILING_CALLS = List.of(300, 800, 1300);
  private static final AtomicInteger CALLS = new AtomicInteger();

  /** Each table of totals, and how its stream starts. */
  private static final Map<String, String> TOTALS =
      Map.of(
          "from_history", "INCREMENTAL_FROM_EARLIEST_SNAPSHOT",
          "from_scan", "TABLE_SCAN_THEN_INCREMENTAL");

  /** Returns its argument, but for a few times. */
  public static final class Shaky extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public Long eval(Long value) {
      if (FAILING_CALLS.contains(CALLS.incrementAndGet())) {
        throw new IllegalStateException("Failing on purpose");
      }
      return value;
    }
  }

  @Test
  void ofATableThatFrazilUpserted() throws Exception {
    createOrders(3);
    Map<String, String> catalog = SqliteCatalogs.properties(folder);
    catalog.keySet().removeAll(List.of("type", "catalog-impl"));
    catalog.put("catalog-type", "jdbc");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    FrazilSink.forRowData(History.changes(env))
        .tableLoader(
            TableLoader.fromCatalog(CatalogLoader.of("ice", catalog), identifier("orders")))
        .upsert(true)
        .writeParallelism(2)
        .append();
    env.execute();

    assertThat(total("position-deletes")).isPositive();
    assertConverges();
  }

  @Test
  void ofATableThatIcebergsOwnConnectorUpserted() throws Exception {
    createOrders(2);
    new ChildJvm(folder)
        .withJarFirst(Path.of(System.getProperty("iceberg.connector.jar")))
        .run(History.class, folder.toString());

    assertThat(total("equality-deletes")).isPositive();
    assertConverges();
  }

  private void createOrders(int format) {
    sql(
        "CREATE TABLE orders (id BIGINT, shop BIGINT, amount BIGINT, PRIMARY KEY (id) NOT ENFORCED) WITH ('format-version'='%d')",
        format);
  }

  private long total(String what) {
    return Long.parseLong(table("orders").currentSnapshot().summary().get("total-" + what));
  }

  private void assertConverges() throws Exception {
    Table orders = table("orders");
    StorageRule slowReader = slowDownTheOldestFile(orders);
    CALLS.set(0);

    JobClient job = startTotals();
    try {
      awaitTotals(job, orders);
      assertThat(CALLS).hasValueGreaterThan(FAILING_CALLS.get(FAILING_CALLS.size() - 1));
      OtherWriter.deleteKey(orders, Reference.read(orders).get(0).get(0));
      awaitTotals(job, orders);
    } finally {
      job.cancel().exceptionally(alreadyEnded -> null).get();
    }

    assertThat(slowReader.hits()).isGreaterThan(1);
    slowReader.cancel();
    openSession(EnvironmentSettings.inBatchMode());
    List<Row> batch =
        sql("SELECT shop, COUNT(*), SUM(amount), MAX(amount) FROM orders GROUP BY shop");
    for (String totals : TOTALS.keySet()) {
      assertThat(rows(totals)).containsExactlyInAnyOrderElementsOf(batch);
    }
  }

  /** Later snapshots remove its rows, so the reader that has it lags behind their successors. */
  private StorageRule slowDownTheOldestFile(Table orders) {
    for (Snapshot snapshot : orders.snapshots()) {
      for (DataFile file :
          SnapshotChanges.builderFor(orders).snapshot(snapshot).build().addedDataFiles()) {
        return storage.on(Operation.READ, file.location()).delay(Duration.ofMillis(100));
      }
    }
    throw new AssertionError("The table has no file");
  }

  private JobClient startTotals() {
    openSession(EnvironmentSettings.inStreamingMode());
    set("parallelism.default", 4);
    set("table.dml-sync", false);
    set("execution.checkpointing.interval", "200 ms");
    set("restart-strategy.type", "fixed-delay");
    set("restart-strategy.fixed-delay.attempts", FAILING_CALLS.size());
    set("restart-strategy.fixed-delay.delay", "10 ms");
    session.createTemporarySystemFunction("shaky", Shaky.class);
    StatementSet inserts = session.createStatementSet();
    TOTALS.forEach(
        (totals, strategy) -> {
          sql(
              "CREATE TABLE %s (shop BIGINT, orders BIGINT, total BIGINT, most BIGINT, PRIMARY KEY (shop) NOT ENFORCED)",
              totals);
          inserts.addInsertSql(
              """
              INSERT INTO %s SELECT shop, COUNT(*), SUM(shaky(amount)), MAX(amount)
              FROM orders /*+ OPTIONS('streaming'='true', 'frazil.scan.changes'='changelog',
                'starting-strategy'='%s', 'monitor-interval'='20ms', 'split-size'='1') */
              GROUP BY shop"""
                  .formatted(totals, strategy));
        });
    return inserts.execute().getJobClient().orElseThrow();
  }

  private void awaitTotals(JobClient job, Table orders) {
    Map<Object, LongSummaryStatistics> shops =
        Reference.read(orders).stream()
            .collect(
                Collectors.groupingBy(
                    order -> order.get(1),
                    Collectors.summarizingLong(order -> order.get(2, Long.class))));
    List<Row> expected =
        shops.entrySet().stream().map(shop -> row(shop.getKey(), shop.getValue())).toList();
    CompletableFuture<?> end = job.getJobExecutionResult();
    for (String totals : TOTALS.keySet()) {
      await()
          .atMost(Duration.ofMinutes(2))
          .dontCatchUncaughtExceptions()
          .untilAsserted(
              () -> {
                end.getNow(null);
                assertThat(rows(totals)).containsExactlyInAnyOrderElementsOf(expected);
              });
    }
  }

  private static Row row(Object shop, LongSummaryStatistics amounts) {
    return Row.of(shop, amounts.getCount(), amounts.getSum(), amounts.getMax());
  }

  private List<Row> rows(String totals) {
    List<Record> stored = Reference.read(table(totals));
    return stored.stream()
        .map(row -> Row.of(row.get(0), row.get(1), row.get(2), row.get(3)))
        .toList();
  }

  /** Upserts and deletes of 300 orders. As a program, it writes them with Iceberg's connector. */
  public static final class History {
    static DataStream<RowData> changes(StreamExecutionEnvironment env) {
      DataGeneratorSource<RowData> changes =
          new DataGeneratorSource<>(
              History::change,
              CHECKPOINTS * CHANGES_PER_CHECKPOINT,
              RateLimiterStrategy.perCheckpoint(CHANGES_PER_CHECKPOINT),
              InternalTypeInfo.ofFields(new BigIntType(), new BigIntType(), new BigIntType()));
      return env.setParallelism(1)
          .enableCheckpointing(50)
          .fromSource(changes, WatermarkStrategy.noWatermarks(), "changes");
    }

    /** There are enough shops for some to lose their last order. */
    private static RowData change(long number) {
      SplittableRandom random = new SplittableRandom(number);
      return GenericRowData.ofKind(
          random.nextInt(5) == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER,
          random.nextLong(300),
          random.nextLong(100),
          random.nextLong(1000));
    }

    public static void main(String[] arguments) {
      ChildJvm.exitAfter(() -> write(Path.of(arguments[0])));
    }

    private static void write(Path folder) throws Exception {
      Map<String, String> properties = SqliteCatalogs.properties(folder);
      properties.put(CatalogProperties.FILE_IO_IMPL, ProbedFileIO.class.getName());
      org.apache.iceberg.flink.CatalogLoader catalog =
          org.apache.iceberg.flink.CatalogLoader.custom(
              "ice",
              properties,
              new org.apache.hadoop.conf.Configuration(false),
              JdbcCatalog.class.getName());
      StreamExecutionEnvironment env =
          StreamExecutionEnvironment.getExecutionEnvironment(
              Configuration.fromMap(Loopback.FLINK_SETTINGS));
      FlinkSink.forRowData(changes(env))
          .tableLoader(
              org.apache.iceberg.flink.TableLoader.fromCatalog(
                  catalog, TableIdentifier.of("db", "orders")))
          .upsert(true)
          .writeParallelism(2)
          .append();
      env.execute();
    }
  }
}
