package dev.frazil.examples;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.sink.FrazilSink;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonRowDataDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Streams JSON events from Kafka into the table that {@code kafka-to-iceberg.sql} creates, each
 * once, and keeps that table compact.
 */
public final class KafkaToIceberg {
  private static final RowType EVENT =
      (RowType)
          DataTypes.ROW(
                  DataTypes.FIELD("id", DataTypes.BIGINT()),
                  DataTypes.FIELD("kind", DataTypes.STRING()),
                  DataTypes.FIELD("happened_at", DataTypes.TIMESTAMP_LTZ(6)))
              .getLogicalType();

  private KafkaToIceberg() {}

  public static void main(String[] args) throws Exception {
    if (args.length != 2) {
      throw new IllegalArgumentException("Usage: KafkaToIceberg KAFKA_HOST:PORT REST_CATALOG_URI");
    }
    CatalogLoader catalog =
        CatalogLoader.of("lake", Map.of("catalog-type", "rest", "uri", args[1]));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    // Each checkpoint commits one snapshot.
    env.enableCheckpointing(10_000);
    ingest(env, args[0], catalog);
    env.execute("Kafka to Iceberg");
  }

  static void ingest(StreamExecutionEnvironment env, String brokers, CatalogLoader catalog) {
    KafkaSource<RowData> source =
        KafkaSource.<RowData>builder()
            .setBootstrapServers(brokers)
            .setTopics("events")
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setValueOnlyDeserializer(
                new JsonRowDataDeserializationSchema(
                    EVENT,
                    InternalTypeInfo.of(EVENT),
                    /* failOnMissingField= */ false,
                    /* ignoreParseErrors= */ false,
                    TimestampFormat.ISO_8601))
            .build();
    DataStream<RowData> events =
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "events").uid("events");

    FrazilSink.forRowData(events)
        .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.of("web", "events")))
        .set("flink-maintenance.rewrite.enabled", "true")
        .set("flink-maintenance.expire-snapshots.enabled", "true")
        .append();
  }
}
