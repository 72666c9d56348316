package dev.frazil.flink.sink;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.sink.testing.Feed;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which writer gets which rows. A file's name starts with the number of its writer. */
class DistributionTest {
  @TempDir Path folder;
  private Lake lake;

  @BeforeEach
  void openLake() {
    lake = new Lake(Lake.Kind.JDBC, folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private static Collection<Long> rowsPerWriter(List<DataFile> files) {
    return files.stream()
        .collect(
            groupingBy(
                file -> file.location().replaceAll(".*/(\\d+)-[^/]*$", "$1"),
                summingLong(DataFile::recordCount)))
        .values();
  }

  @ParameterizedTest
  @CsvSource({"8, 8", "4, 4", "2, 4", "1, 4"})
  void bucketsSpreadEvenlyOverFourWriters(int buckets, int files) throws Exception {
    Table table =
        lake.create(
            "bucketed",
            Lake.SCHEMA,
            PartitionSpec.builderFor(Lake.SCHEMA).bucket("name", buckets).build(),
            Map.of(TableProperties.WRITE_DISTRIBUTION_MODE, "hash"));
    StreamExecutionEnvironment environment = Job.environment(Job.plain(2));
    lake.sink(environment.fromSequence(1, 8000), table).writeParallelism(4).append();
    Job.run(environment);

    assertThat(Lake.files(table)).hasSize(files);
    assertThat(rowsPerWriter(Lake.files(table)))
        .hasSize(4)
        .allSatisfy(rows -> assertThat(rows).isBetween(1700L, 2300L));
  }

  @Test
  void anOptionBeatsFlinksConfigurationWhichBeatsTheTable() throws Exception {
    List<Integer> fileCounts = new ArrayList<>();
    for (int layers = 1; layers <= 3; layers++) {
      Table table =
          lake.create(
              "t" + layers,
              Lake.SCHEMA,
              Lake.BY_PART,
              Map.of(TableProperties.WRITE_DISTRIBUTION_MODE, "hash"));
      Configuration config = Job.plain(2);
      if (layers >= 2) {
        config.setString("distribution-mode", "none");
      }
      StreamExecutionEnvironment environment = Job.environment(config);
      FrazilSink.Builder sink = lake.sink(environment.fromSequence(1, 60).rebalance(), table);
      (layers == 3 ? sink.distributionMode(DistributionMode.HASH) : sink).append();
      Job.run(environment);
      fileCounts.add(Lake.files(table).size());
    }
    assertThat(fileCounts).containsExactly(3, 6, 3);
  }

  @ParameterizedTest
  @EnumSource(names = {"HASH", "RANGE"})
  void aBatchJobWithTheSchedulersParallelismLosesNoRow(DistributionMode mode) throws Exception {
    Table table = lake.create("events", Lake.SCHEMA, Lake.BY_PART, Map.of());
    Configuration config = Job.plain(2);
    config.setString("execution.runtime-mode", "batch");
    StreamExecutionEnvironment environment = Job.environment(config);
    lake.sink(environment.fromSequence(1, 20_000), table).distributionMode(mode).append();
    Job.run(environment);

    assertThat(Lake.ids(table)).isEqualTo(Lake.range(1, 20_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Map", "Sketch", "Auto"})
  void rangesOfTheSortOrderAreEvenAndApartOnceACheckpointHasShownTheKeys(String statistics)
      throws Exception {
    Table table = lake.create("sorted");
    table.replaceSortOrder().desc("part").commit();
    Feed feed = new Feed(1);
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 2, 0));
    DataStream<RowData> rows = Lake.rows(feed.ids(environment), 1000);
    // Each source subtask sees other keys, and the keys crowd towards zero.
    FrazilSink.forRowData(rows.map(DistributionTest::skew, rows.getType()))
        .tableLoader(lake.loader(table))
        .writeParallelism(4)
        .distributionMode(DistributionMode.RANGE)
        .set("range-distribution-statistics-type", statistics)
        .append();
    List<DataFile> files;
    try (Job job = Job.start(environment)) {
      feed.send(20_000);
      job.checkpoint();
      job.checkpoint();
      Lake.awaitRows(table, 20_000);
      List<String> earlier = Lake.files(table).stream().map(DataFile::location).toList();
      feed.send(40_000);
      job.checkpoint();
      Lake.awaitIdsUpTo(table, 40_000);
      files =
          Lake.files(table).stream()
              .filter(file -> !earlier.contains(file.location()))
              .sorted(Comparator.comparing(file -> bound(file, true)))
              .toList();
    }

    assertThat(files)
        .hasSize(4)
        .allSatisfy(file -> assertThat(file.recordCount()).isBetween(4000L, 6000L));
    for (int i = 1; i < files.size(); i++) {
      assertThat(bound(files.get(i), true)).isGreaterThanOrEqualTo(bound(files.get(i - 1), false));
    }
  }

  private static RowData skew(RowData row) {
    int key = row.getInt(2);
    return GenericRowData.of(row.getLong(0), null, key * key * (key % 2 == 0 ? 1 : 1000));
  }

  private static int bound(DataFile file, boolean lower) {
    return Conversions.fromByteBuffer(
        Types.IntegerType.get(), (lower ? file.lowerBounds() : file.upperBounds()).get(3));
  }
}
