package dev.frazil.flink.sink.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.source.FrazilSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** A job that applies a table's changelog to a map, and notes each change that does not fit it. */
final class Replay implements AutoCloseable {
  private static final Map<String, Replay> RUNNING = new ConcurrentHashMap<>();

  private final String name = UUID.randomUUID().toString();
  private final Map<Long, String> rows = new HashMap<>();
  private final List<String> misfits = new ArrayList<>();
  private final Job job;

  Replay(TableLoader table, int parallelism, Map<String, String> options) throws Exception {
    String key = name;
    RUNNING.put(key, this);
    StreamExecutionEnvironment environment = Job.environment(Job.plain(parallelism));
    FrazilSource.forRowData()
        .tableLoader(table)
        .streaming(true)
        .monitorInterval(Duration.ofMillis(100))
        .set("frazil.scan.changes", "changelog")
        .setAll(options)
        .buildStream(environment)
        .setParallelism(parallelism)
        .map(row -> RUNNING.get(key).apply(row), Types.BOOLEAN)
        .sinkTo(new DiscardingSink<>());
    job = Job.start(environment);
  }

  private synchronized boolean apply(RowData change) {
    long id = change.getLong(0);
    String row = new Changes.Row(id, change.getString(1).toString(), change.getInt(2)).toString();
    RowKind kind = change.getRowKind();
    boolean adds = kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER;
    String present = adds ? rows.put(id, row) : rows.remove(id);
    if (!Objects.equals(present, adds ? null : row)) {
      misfits.add("%s(%s) met %s".formatted(kind.shortString(), row, present));
    }
    return true;
  }

  private synchronized boolean isSettled(List<String> expected) {
    return !misfits.isEmpty() || rows.values().stream().sorted().toList().equals(expected);
  }

  void awaitRows(List<String> expected) throws Exception {
    try {
      Job.eventually().until(() -> isSettled(expected) || job.hasEnded());
    } finally {
      if (job.hasEnded()) {
        job.awaitEnd();
      }
      synchronized (this) {
        assertThat(misfits).as("changes that do not fit those before them").isEmpty();
        assertThat(rows.values()).as("the replay").containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  @Override
  public void close() throws Exception {
    job.close();
    RUNNING.remove(name);
  }
}
