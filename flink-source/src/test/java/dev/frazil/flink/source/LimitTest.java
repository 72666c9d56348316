package dev.frazil.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.source.internal.reader.ScanReader;
import dev.frazil.flink.source.internal.split.LimitReached;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.InternalSourceReaderMetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.UserCodeClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a reader ends that has reached its limit while it still had requests open. */
class LimitTest {
  @RegisterExtension static final MiniClusterExtension CLUSTER = Jobs.cluster(new Configuration());

  @RegisterExtension final Warehouse warehouse = new Warehouse();

  @Test
  void aReaderEndsOnlyWhenNoEventCanBeOnItsWay() throws Exception {
    warehouse.create("t");
    List<SourceEvent> sent = new ArrayList<>();
    SourceReader<RowData, ScanSplit> reader =
        ScanReader.open(new Context(sent), Warehouse.spec(warehouse.source("t").limit(0)));
    try {
      reader.start();
      assertThat(reader.pollNext(null)).isEqualTo(InputStatus.NOTHING_AVAILABLE);
      assertThat(reader.pollNext(null)).isEqualTo(InputStatus.NOTHING_AVAILABLE);
      assertThat(sent).containsExactly(new LimitReached());
      CompletableFuture<Void> available = reader.isAvailable();
      assertThat(available).isNotDone();

      reader.notifyNoMoreSplits();

      assertThat(available).isDone();
      assertThat(reader.pollNext(null)).isEqualTo(InputStatus.END_OF_INPUT);
    } finally {
      reader.close();
    }
  }

  @Test
  void aStreamEndsAtItsLimit() throws Exception {
    Warehouse.append(warehouse.create("t"), 1, 10);
    FrazilSource.Builder source = warehouse.source("t").streaming(true);

    assertThat(Jobs.readIds(source.limit(0))).isEmpty();
    assertThat(Jobs.readIds(source.limit(3).set("scan.parallelism", "1")))
        .isEqualTo(Warehouse.ids(1, 3));
  }

  private record Context(List<SourceEvent> sent) implements SourceReaderContext {
    @Override
    public SourceReaderMetricGroup metricGroup() {
      return InternalSourceReaderMetricGroup.mock(new UnregisteredMetricsGroup());
    }

    @Override
    public Configuration getConfiguration() {
      return new Configuration();
    }

    @Override
    public String getLocalHostName() {
      return "localhost";
    }

    @Override
    public int getIndexOfSubtask() {
      return 0;
    }

    @Override
    public void sendSplitRequest() {
      // It stays unanswered.
    }

    @Override
    public void sendSourceEventToCoordinator(SourceEvent event) {
      sent.add(event);
    }

    @Override
    public UserCodeClassLoader getUserCodeClassLoader() {
      throw new UnsupportedOperationException();
    }
  }
}
