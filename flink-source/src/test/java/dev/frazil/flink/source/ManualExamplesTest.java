package dev.frazil.flink.source;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.TableLoader;
import dev.frazil.testing.data.Reference;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Types.LongType;
import org.apache.iceberg.types.Types.TimestampType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The manual's Java on converters, changelogs and watermarks. */
class ManualExamplesTest {
  private static final Schema SCHEMA =
      new Schema(required(1, "id", LongType.get()), required(2, "ts", TimestampType.withoutZone()));

  @RegisterExtension static final MiniClusterExtension CLUSTER = Jobs.cluster(new Configuration());
  @RegisterExtension final Warehouse warehouse = new Warehouse();

  private StreamExecutionEnvironment env;
  private TableLoader events;

  @BeforeEach
  void storeOneEvent() {
    Reference.append(
        warehouse.create("events", SCHEMA, PartitionSpec.unpartitioned(), Map.of()),
        List.of(
            GenericRecord.create(SCHEMA).copy("id", 7L, "ts", LocalDateTime.of(1970, 1, 1, 0, 1))));
    events = warehouse.loader("events");
    env = Jobs.environment();
  }

  @Test
  void aConverter() throws Exception {
    DataStream<Long> ids =
        FrazilSource.forRowData()
            .tableLoader(events)
            .select("id")
            .buildStream(env, RowConverter.of(Types.LONG, row -> row.getLong(0)));

    assertThat(Jobs.collect(ids)).containsExactly(7L);
  }

  @Test
  void aChangelog() throws Exception {
    DataStream<Row> changes =
        FrazilSource.forRowData()
            .tableLoader(events)
            .changelog()
            .keyColumns("id")
            .buildStream(env, RowConverter.toRow());

    assertThat(changes.executeAndCollect(1))
        .map(Row::toString)
        .containsExactly("+I[7, 1970-01-01T00:01]");
  }

  @Test
  void watermarksWithTimestamps() throws Exception {
    DataStream<RowData> rows =
        env.fromSource(
            FrazilSource.forRowData()
                .tableLoader(events)
                .streaming(true)
                .watermarkColumn("ts")
                .build(),
            WatermarkStrategy.<RowData>noWatermarks()
                .withTimestampAssigner((row, none) -> row.getTimestamp(1, 6).getMillisecond()),
            "events");

    assertThat(rows.process(new Times()).executeAndCollect(1)).containsExactly("60000 after 59999");
  }

  private static final class Times extends ProcessFunction<RowData, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(RowData row, Context context, Collector<String> out) {
      out.collect(context.timestamp() + " after " + context.timerService().currentWatermark());
    }
  }
}
