-- Puts 9,000 events into Kafka, and starts a job that follows the topic into an Iceberg table.

CREATE DATABASE IF NOT EXISTS web;

CREATE TABLE IF NOT EXISTS web.events (id BIGINT, kind STRING) PARTITIONED BY (kind) WITH (
  'flink-maintenance.rewrite.enabled' = 'true',
  'flink-maintenance.expire-snapshots.enabled' = 'true'
);

CREATE TEMPORARY TABLE web.topic (id BIGINT, kind STRING) WITH (
  'connector' = 'kafka',
  'topic' = 'events',
  'properties.bootstrap.servers' = 'kafka:19092',
  'properties.group.id' = 'ingest',
  -- A new topic may refuse the first batch and take the second, which would stall the producer.
  'properties.max.in.flight.requests.per.connection' = '1',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TEMPORARY TABLE web.ids (id BIGINT) WITH (
  'connector' = 'datagen',
  'fields.id.kind' = 'sequence',
  'fields.id.start' = '1',
  'fields.id.end' = '9000'
);

SET 'table.dml-sync' = 'true';
INSERT INTO web.topic SELECT id, IF(MOD(id, 3) = 0, 'click', 'view') FROM web.ids;

SET 'table.dml-sync' = 'false';
INSERT INTO web.events SELECT * FROM web.topic;
