package dev.frazil.flink.source.internal.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.metrics.NoOpMetricRegistry;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.metrics.groups.InternalSourceSplitMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskManagerMetricGroup;
import org.junit.jupiter.api.Test;

class ReaderMetricsTest {
  @Test
  void flinksGroupsOfFinishedSplitsAreFreed() {
    OperatorMetricGroup operator =
        TaskManagerMetricGroup.createTaskManagerMetricGroup(
                NoOpMetricRegistry.INSTANCE, "host", ResourceID.generate())
            .addJob(new JobID(), "job")
            .addTask(ExecutionAttemptID.randomId(), "task")
            .getOrAddOperator("source");
    ReaderMetrics metrics = new ReaderMetrics(operator, "t");
    List<AbstractMetricGroup<?>> groups = new ArrayList<>();

    for (int i = 0; i < 250; i++) {
      String id = "split-" + i;
      InternalSourceSplitMetricGroup flinks =
          InternalSourceSplitMetricGroup.wrap(operator, id, () -> 0L);
      groups.add((AbstractMetricGroup<?>) operator.addGroup("split", id));
      metrics.finished(new ScanSplit(id, List.of(), 0));
      flinks.onSplitFinished();
    }

    assertThat(groups).filteredOn(group -> !group.isClosed()).hasSize(50);
  }
}
