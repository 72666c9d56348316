package dev.frazil.flink.source;

import dev.frazil.testing.Loopback;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.CloseableIterator;

/** Runs sources on a MiniCluster. */
final class Jobs {
  static final int SLOTS = 4;

  private Jobs() {}

  static MiniClusterExtension cluster(Configuration configuration) {
    Loopback.FLINK_SETTINGS.forEach(configuration::setString);
    return new MiniClusterExtension(
        new MiniClusterResourceConfiguration.Builder()
            .setConfiguration(configuration)
            .setNumberSlotsPerTaskManager(SLOTS)
            .build());
  }

  static StreamExecutionEnvironment environment() {
    return environment(new Configuration());
  }

  static StreamExecutionEnvironment environment(Configuration configuration) {
    configuration.setString("table.exec.iceberg.infer-source-parallelism", "false");
    return StreamExecutionEnvironment.getExecutionEnvironment(configuration).setParallelism(2);
  }

  static DataStream<Long> idsOf(DataStream<RowData> rows) {
    return rows.map(row -> row.getLong(0)).returns(Types.LONG);
  }

  static List<Long> readIds(FrazilSource.Builder source) throws Exception {
    return sorted(collect(idsOf(source.buildStream(environment()))));
  }

  static <T> List<T> collect(DataStream<T> stream) throws Exception {
    List<T> values = new ArrayList<>();
    try (CloseableIterator<T> results = stream.executeAndCollect()) {
      results.forEachRemaining(values::add);
    }
    return values;
  }

  static List<Long> take(Iterator<Long> ids, int count) {
    List<Long> taken = new ArrayList<>();
    while (taken.size() < count) {
      taken.add(ids.next());
    }
    return sorted(taken);
  }

  static List<Long> sorted(List<Long> ids) {
    return ids.stream().sorted().toList();
  }
}
