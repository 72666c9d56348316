package dev.frazil.flink.source;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.StartingStrategy;
import dev.frazil.testing.data.Reference;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.Collector;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three files, each of one instant, that were committed out of order. */
class WatermarkTest {
  private static final Instant TEN = Instant.parse("2024-05-01T10:00:00Z");
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "seconds", Types.LongType.get()),
          optional(2, "ts", Types.TimestampType.withoutZone()),
          optional(3, "nanos", Types.TimestampNanoType.withZone()),
          optional(4, "name", Types.StringType.get()));

  @RegisterExtension static final MiniClusterExtension CLUSTER = Jobs.cluster(new Configuration());
  @RegisterExtension final Warehouse warehouse = new Warehouse();
  private Table table;

  @BeforeEach
  void appendThreeMinutes() {
    table =
        warehouse.create("t", SCHEMA, PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
    Stream.of(2, 0, 1).forEach(this::append);
  }

  private void append(int minute) {
    OffsetDateTime time = TEN.plusSeconds(60L * minute).atOffset(ZoneOffset.UTC);
    Record row =
        GenericRecord.create(SCHEMA)
            .copy("seconds", time.toEpochSecond(), "ts", time.toLocalDateTime(), "nanos", time);
    Reference.append(table, Collections.nCopies(100, row));
  }

  /** Gives each row's time, and the watermark at which it arrived. */
  private static final class Arrival extends ProcessFunction<RowData, Tuple2<Long, Long>> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(RowData row, Context context, Collector<Tuple2<Long, Long>> out) {
      out.collect(Tuple2.of(1000 * row.getLong(0), context.timerService().currentWatermark()));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ts, TABLE_SCAN_THEN_INCREMENTAL, 1",
    "nanos, INCREMENTAL_FROM_EARLIEST_SNAPSHOT, 1",
    "seconds, INCREMENTAL_FROM_EARLIEST_SNAPSHOT, 2"
  })
  void eachRowArrivesJustAheadOfTheWatermark(
      String column, StartingStrategy strategy, int parallelism) throws Exception {
    FrazilSource.Builder source =
        warehouse
            .source("t")
            .streaming(true)
            .streamingStartingStrategy(strategy)
            .monitorInterval(Duration.ofMillis(20))
            .watermarkColumn(column)
            .watermarkColumnTimeUnit(TimeUnit.SECONDS);

    try (CloseableIterator<Tuple2<Long, Long>> read =
        source
            .buildStream(Jobs.environment().setParallelism(parallelism))
            .process(new Arrival())
            .executeAndCollect()) {
      List<Tuple2<Long, Long>> arrivals =
          new ArrayList<>(Stream.generate(read::next).limit(300).toList());
      table.updateSchema().renameColumn(column, "renamed").commit();
      Reference.append(
          table, List.of(GenericRecord.create(table.schema()).copy("name", "no time")));

      assertThat(arrivals).allMatch(row -> row.f1 == row.f0 - 1);
      assertThat(arrivals.stream().map(row -> row.f0).distinct())
          .hasSize(3)
          .contains(TEN.toEpochMilli());
      assertThatThrownBy(read::next)
          .hasStackTraceContaining("Cannot take watermarks from column " + column)
          .hasStackTraceContaining("has no lower bound");
    }
  }

  @Test
  void watermarkAlignmentNeitherStallsTheReadersNorMakesRowsLate() throws Exception {
    Stream.of(3, 4, 5).forEach(this::append);
    WatermarkStrategy<RowData> aligned =
        WatermarkStrategy.<RowData>noWatermarks()
            .withTimestampAssigner((row, none) -> 1000 * row.getLong(0))
            .withWatermarkAlignment("files", Duration.ofSeconds(1), Duration.ofMillis(10));
    FrazilSource.Builder source =
        warehouse
            .source("t")
            .streaming(true)
            .streamingStartingStrategy(StartingStrategy.TABLE_SCAN_THEN_INCREMENTAL)
            .watermarkColumn("ts");

    assertThat(
            Jobs.environment()
                .fromSource(source.build(), aligned, "t")
                .process(new Arrival())
                .executeAndCollect(600))
        .hasSize(600)
        .allMatch(row -> row.f1 == row.f0 - 1);
  }

  private static final class LatestFirst implements Comparator<DataFile>, Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public int compare(DataFile a, DataFile b) {
      return Long.compare(seconds(b), seconds(a));
    }

    private static long seconds(DataFile file) {
      return Conversions.<Long>fromByteBuffer(Types.LongType.get(), file.lowerBounds().get(1));
    }
  }

  @Test
  void aComparatorOrdersFilesByTheirStatistics() throws Exception {
    FrazilSource.Builder source =
        warehouse.source("t").includeColumnStats(true).splitComparator(new LatestFirst());

    assertThat(Jobs.collect(Jobs.idsOf(source.buildStream(Jobs.environment().setParallelism(1)))))
        .hasSize(300)
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void aColumnThatHoldsNoTimeIsRefused() {
    assertThatThrownBy(warehouse.source("t").watermarkColumn("name")::build)
        .hasMessageContaining("needs a timestamp or a long");
    assertThatThrownBy(warehouse.source("t").watermarkColumn("time")::build)
        .hasMessageContaining("The columns are [seconds, ts, nanos, name]");
    assertThatThrownBy(
            () ->
                warehouse
                    .source("t")
                    .changelog()
                    .watermarkColumn("ts")
                    .buildStream(Jobs.environment()))
        .hasMessageContaining("A changelog comes in commit order");
  }
}
