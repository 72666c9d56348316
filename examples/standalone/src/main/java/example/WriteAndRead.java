package example;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.flink.source.FrazilSource;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

/** Writes 1,000 numbers to a new table below the folder in its argument, and reads them back. */
public final class WriteAndRead {
  private WriteAndRead() {}

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory(Path.of(args[0]), "lake").toAbsolutePath();
    CatalogLoader catalog =
        CatalogLoader.of(
            "lake",
            Map.of(
                "catalog-type",
                "jdbc",
                "uri",
                "jdbc:sqlite:" + folder.resolve("catalog.db"),
                "warehouse",
                folder.toString()));
    TableIdentifier name = TableIdentifier.of("db", "numbers");
    try (IoRuntime runtime = IoRuntime.shared(IoSettings.defaults());
        JdbcCatalog tables = (JdbcCatalog) catalog.loadCatalog(runtime)) {
      tables.createTable(
          name, new Schema(Types.NestedField.optional(1, "n", Types.LongType.get())));
    }
    TableLoader table = TableLoader.fromCatalog(catalog, name);
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment(onLoopback());

    DataStream<RowData> rows =
        env.fromSequence(1, 1000)
            .map(n -> (RowData) GenericRowData.of(n), InternalTypeInfo.ofFields(new BigIntType()));
    FrazilSink.forRowData(rows).tableLoader(table).append();
    env.execute("Write");

    List<Long> numbers =
        FrazilSource.forRowData()
            .tableLoader(table)
            .buildStream(env)
            .map(row -> row.getLong(0))
            .executeAndCollect("Read", 10_000);
    long sum = numbers.stream().mapToLong(Long::longValue).sum();
    System.out.println("Read " + numbers.size() + " rows with a sum of " + sum);
  }

  /** Keeps the embedded cluster off the network. */
  private static Configuration onLoopback() {
    Configuration configuration = new Configuration();
    for (String key :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      configuration.setString(key, "127.0.0.1");
    }
    return configuration;
  }
}
