-- One job appends and upserts, and another follows both tables. Each maintains what it writes.
USE lake.db;

SET 'parallelism.default' = '2';
SET 'execution.checkpointing.interval' = '3 s';
SET 'table.exec.sink.upsert-materialize' = 'none';
SET 'connector.iceberg.monitor-interval' = '2 s';
SET 'connector.iceberg.starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL';
SET 'flink-maintenance.rate-limit-seconds' = '10';
SET 'flink-maintenance.lock-check-delay-seconds' = '5';
SET 'flink-maintenance.rewrite.enabled' = 'true';
SET 'flink-maintenance.expire-snapshots.enabled' = 'true';
SET 'flink-maintenance.expire-snapshots.max-snapshot-age-seconds' = '120';
SET 'flink-maintenance.delete-orphan-files.enabled' = 'true';
SET 'flink-maintenance.delete-orphan-files.schedule.interval-second' = '90';
SET 'flink-maintenance.delete-orphan-files.min-age-seconds' = '120';

CREATE TABLE events (id BIGINT, k INT);
CREATE TABLE events_copy (id BIGINT, k INT);
CREATE TABLE latest (id BIGINT, k INT, PRIMARY KEY (k) NOT ENFORCED)
  WITH ('format-version' = '3', 'write.upsert.enabled' = 'true');
CREATE TABLE latest_copy (id BIGINT, k INT, PRIMARY KEY (k) NOT ENFORCED)
  WITH ('format-version' = '2', 'write.upsert.enabled' = 'true');

CREATE TEMPORARY TABLE generated_rows (id BIGINT, k INT NOT NULL) WITH (
  'connector' = 'datagen', 'rows-per-second' = '200',
  'fields.id.min' = '1', 'fields.id.max' = '1000000', 'fields.k.min' = '1', 'fields.k.max' = '5000');

EXECUTE STATEMENT SET BEGIN
  INSERT INTO events SELECT * FROM generated_rows;
  INSERT INTO latest SELECT * FROM generated_rows;
END;

EXECUTE STATEMENT SET BEGIN
  INSERT INTO events_copy SELECT * FROM events /*+ OPTIONS('streaming' = 'true') */;
  INSERT INTO latest_copy SELECT * FROM latest
    /*+ OPTIONS('streaming' = 'true', 'frazil.scan.changes' = 'changelog') */;
END;
