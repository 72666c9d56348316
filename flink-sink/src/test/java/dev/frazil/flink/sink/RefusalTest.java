package dev.frazil.flink.sink;

import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the sink cannot do, it says, and leaves the table as it was. */
class RefusalTest {
  @TempDir Path folder;
  private final StreamExecutionEnvironment environment = Job.environment(Job.plain(2));
  private Lake lake;
  private Table table;

  @BeforeEach
  void createTable() {
    lake = new Lake(Lake.Kind.JDBC, folder);
    table = lake.create("events");
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private FrazilSink.Builder sink() {
    return lake.sink(environment.fromSequence(1, 10), table);
  }

  @ParameterizedTest
  @CsvSource({
    "upsert-enabled, true, there is no key",
    "frazil.upsert.deletes, equality, the sink has no key",
    "write-paralelism, 2, Did you mean 'write-parallelism'",
    "write-parallelism, 0, write-parallelism must be at least 1",
    "target-file-size-bytes, -1, target-file-size-bytes must be at least 1",
    "target-file-size-bytes, 5 rows, target-file-size-bytes cannot be '5 rows'",
    "frazil.write.memory-budget, 1kb, frazil.write.memory-budget must be at least",
    "frazil.write.engine, steam, steam",
    "frazil.commit.retained-runs, 0, frazil.commit.retained-runs must be at least 1",
    "flink.max-continuous-empty-commits, 0, must be at least 1",
    "write-format, puffin, PUFFIN",
    "compression-codec, zip, zip",
    "compression-strategy, speed, compression-strategy would have no effect",
    "range-distribution-statistics-type, Map, would have no effect",
    "distribution-mode, range, needs a sort order or a partition spec",
    "distribution-mode, sideways, distribution-mode cannot be 'sideways'",
    "branch, '', Name a branch",
  })
  void anOptionThatCannotHaveItsEffect(String key, String value, String message) {
    assertThatThrownBy(sink().set(key, value)::append).hasMessageContaining(message);
  }

  @Test
  void aTagAsTheBranch() {
    table.newAppend().commit();
    table.manageSnapshots().createTag("v1", table.currentSnapshot().snapshotId()).commit();

    assertThatThrownBy(sink().toBranch("v1")::append).hasMessageContaining("'v1' is a tag");
  }

  @Test
  void aSnapshotPropertyThatTheSinkWritesItself() {
    assertThatThrownBy(sink().setSnapshotProperty("flink.job-id", "mine")::append)
        .hasMessageContaining("'flink.job-id' is reserved");
    assertThatThrownBy(sink().setSnapshotProperty("added-records", "0")::append)
        .hasMessageContaining("'added-records' is reserved");
  }

  @Test
  void aKeyOnFormatVersion1() {
    Schema keyed = new Schema(Lake.SCHEMA.columns(), Set.of(1));
    table =
        lake.create("keyed", keyed, PartitionSpec.unpartitioned(), Map.of("format-version", "1"));
    assertThatThrownBy(sink()::append)
        .hasMessageContainingAll("lake.db.keyed", "key [id]", "format-version to 2 or 3");
  }

  @Test
  void anOverwriteOfPartOfAPartitionOrFromAnUnboundedInput() {
    assertThatThrownBy(sink().overwrite(equal("id", 1L))::append)
        .hasMessageContaining("does not select whole partitions");
    assertThatThrownBy(sink().overwrite(equal("nope", 1L))::append)
        .hasMessageContainingAll("lake.db.events", "nope");
    assertThatThrownBy(lake.sink(new Feed(1).ids(environment), table).overwrite(true)::append)
        .hasMessageContaining("unbounded");
  }

  @Test
  void aBoundedJobThatWouldEndWithoutACheckpoint() {
    Configuration config = Job.checkpointed(folder, 1, 0);
    config.setString("execution.checkpointing.checkpoints-after-tasks-finish", "false");
    StreamExecutionEnvironment job = Job.environment(config);
    lake.sink(job.fromSequence(1, 10), table).append();

    assertThatThrownBy(job::getStreamGraph).hasMessageContaining("checkpoints-after-tasks-finish");
  }

  @Test
  void anInputThatDoesNotFitTheTable() {
    ResolvedSchema extra =
        ResolvedSchema.physical(
            List.of("id", "size"), List.of(DataTypes.BIGINT(), DataTypes.INT()));
    assertThatThrownBy(sink().resolvedSchema(extra)::append)
        .hasMessageContainingAll("lake.db.events", "column size that the table lacks");

    table.updateSchema().updateColumn("part", Types.LongType.get()).commit();
    assertThatThrownBy(sink()::append).hasMessageContainingAll("INT", "BIGINT", "resolvedSchema");
  }

  @ParameterizedTest
  @CsvSource({"DELETE, 7, of kind DELETE", "INSERT, , Column id is required"})
  void aRowThatCannotBeWritten(RowKind kind, Long id, String message) {
    table.updateSpec().addField("id").commit();
    DataStream<RowData> good = Lake.rows(environment.fromSequence(1, 10), 3);
    DataStream<RowData> rows =
        good.map(
            row -> row.getLong(0) == 7 ? GenericRowData.ofKind(kind, id, null, 1) : row,
            InternalTypeInfo.ofFields(
                DataTypes.BIGINT().getLogicalType(),
                DataTypes.STRING().getLogicalType(),
                DataTypes.INT().getLogicalType()));
    FrazilSink.forRowData(rows)
        .tableLoader(lake.loader(table))
        .distributionMode(DistributionMode.HASH)
        .append();

    assertThatThrownBy(() -> Job.run(environment))
        .hasStackTraceContaining("Cannot write a row to table lake.db.events")
        .hasStackTraceContaining(message);
    assertThat(Lake.snapshots(table)).isEmpty();
  }
}
