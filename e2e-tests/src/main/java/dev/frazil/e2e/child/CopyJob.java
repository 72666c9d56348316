package dev.frazil.e2e.child;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.flink.source.FrazilSource;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.catalog.TableIdentifier;

/** A user's job. Its arguments are two tables, and then catalog options as {@code KEY=VALUE}. */
public final class CopyJob {
  private CopyJob() {}

  public static void main(String[] args) throws Exception {
    Map<String, String> options = new HashMap<>();
    for (int i = 2; i < args.length; i++) {
      String[] option = args[i].split("=", 2);
      options.put(option[0], option[1]);
    }
    CatalogLoader catalog = CatalogLoader.of("lake", options);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<RowData> rows =
        FrazilSource.forRowData()
            .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.parse(args[0])))
            .buildStream(env);
    FrazilSink.forRowData(rows)
        .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.parse(args[1])))
        .append();
    env.execute("Copy");
  }
}
