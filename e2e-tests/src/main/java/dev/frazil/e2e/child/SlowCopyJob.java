package dev.frazil.e2e.child;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.StartingStrategy;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.flink.source.FrazilSource;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.catalog.TableIdentifier;

/** A user's job that copies {@code db.source} to {@code db.target} under back pressure. */
public final class SlowCopyJob {
  private SlowCopyJob() {}

  public static JobGraph withConnector(Properties catalogOptions) {
    Map<String, String> options = new HashMap<>();
    catalogOptions.forEach((key, value) -> options.put(key.toString(), value.toString()));
    CatalogLoader catalog = CatalogLoader.of("lake", options);
    StreamExecutionEnvironment env = environment();
    DataStream<RowData> rows =
        FrazilSource.forRowData()
            .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.of("db", "source")))
            .streaming(true)
            .streamingStartingStrategy(StartingStrategy.TABLE_SCAN_THEN_INCREMENTAL)
            .buildStream(env);
    FrazilSink.forRowData(slowed(rows))
        .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.of("db", "target")))
        .append();
    return env.getStreamGraph().getJobGraph();
  }

  public static JobGraph withoutConnector(Properties unused) {
    StreamExecutionEnvironment env = environment();
    slowed(env.fromSequence(0, Long.MAX_VALUE)).sinkTo(new DiscardingSink<>());
    return env.getStreamGraph().getJobGraph();
  }

  private static StreamExecutionEnvironment environment() {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(new Configuration());
    env.setParallelism(2);
    // Checkpoints come only when asked for, and must get past the full buffers.
    env.enableCheckpointing(Duration.ofDays(1).toMillis());
    env.getCheckpointConfig().enableUnalignedCheckpoints();
    return env;
  }

  private static <T> DataStream<T> slowed(DataStream<T> rows) {
    return rows.rebalance().filter(new Brake<>());
  }

  private static final class Brake<T> implements FilterFunction<T> {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean filter(T row) throws InterruptedException {
      System.setProperty(CycleJobs.ROWS_FLOW, "true");
      Thread.sleep(1);
      return true;
    }
  }
}
