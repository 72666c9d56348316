-- Streams JSON events from Kafka into an Iceberg table, each once, and keeps the table compact.
-- It needs flink-sql-connector-kafka beside Frazil, and a broker with the topic "events":
--   FRAZIL_CLASSPATH=flink-sql-connector-kafka.jar bin/sql -f examples/kafka-to-iceberg.sql

CREATE DATABASE IF NOT EXISTS web;

CREATE TABLE IF NOT EXISTS web.events (
  id BIGINT,
  kind STRING,
  happened_at TIMESTAMP_LTZ(6)
) PARTITIONED BY (kind) WITH (
  'write.distribution-mode' = 'hash',
  'flink-maintenance.rewrite.enabled' = 'true',
  'flink-maintenance.expire-snapshots.enabled' = 'true'
);

CREATE TEMPORARY TABLE incoming (id BIGINT, kind STRING, happened_at TIMESTAMP_LTZ(6)) WITH (
  'connector' = 'kafka',
  'topic' = 'events',
  'properties.bootstrap.servers' = '127.0.0.1:9092',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

SET 'execution.checkpointing.interval' = '1 s';

INSERT INTO web.events SELECT * FROM incoming;
