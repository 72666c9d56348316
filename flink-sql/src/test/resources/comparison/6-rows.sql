-- INSERT INTO, INSERT OVERWRITE and SHOW PARTITIONS
CREATE TABLE sales (id INT, name STRING, region STRING, shop INT) PARTITIONED BY (region, shop);
INSERT INTO sales VALUES (1, 'abc', 'asia', 1), (2, 'abd', 'asia', 2), (3, CAST(NULL AS STRING), 'europe', 1);
INSERT INTO sales PARTITION (region = 'africa', shop = 1) VALUES (4, 'x');
INSERT OVERWRITE sales VALUES (5, 'abe', 'asia', 2);
INSERT OVERWRITE sales PARTITION (region = 'asia') VALUES (6, 'y', 3);
INSERT OVERWRITE sales PARTITION (region = 'africa', shop = 1) VALUES (7, 'z');
-- gives: +I[1] +I[3] +I[5] +I[6] +I[7]
SELECT id FROM sales;
CREATE TABLE aside.regions (id INT, region STRING) PARTITIONED BY (region);
INSERT INTO aside.regions VALUES (1, 'asia'), (2, 'europe');
-- gives: +I[region=asia] +I[region=europe]
SHOW PARTITIONS aside.regions;
-- differs: SHOW PARTITIONS
-- frazil: +I[region=asia]
-- incumbent: error: Unsupported
SHOW PARTITIONS aside.regions PARTITION (region = 'asia');
INSERT INTO by_month VALUES (1, DATE '2024-05-02');
-- differs: SHOW PARTITIONS
-- frazil: d_month=2024-05
-- incumbent: d_month=652
SHOW PARTITIONS by_month;
INSERT OVERWRITE aside.regions PARTITION (region = 'asia') SELECT id FROM sales WHERE id > 99;
-- differs: An overwrite with no rows
-- frazil: +I[1]
-- incumbent: +I[2]
SELECT COUNT(*) FROM aside.regions;

-- SELECT
-- gives: +I[asia, 5]
SELECT region, id FROM sales WHERE name LIKE 'ab%' AND id <> 1 AND NOT (shop >= 3 OR id <= 0);
-- gives: +I[3] +I[7]
SELECT id FROM sales WHERE name IS NULL OR (name IS NOT NULL AND id > 6 AND id < 8 AND region = 'africa');
-- gives: +I[2]
SELECT COUNT(*) FROM (SELECT * FROM sales LIMIT 2);
LET first = SELECT snapshot_id FROM `sales$snapshots` WHERE parent_id IS NULL;
-- gives: +I[1] +I[2] +I[3]
SELECT id FROM sales /*+ OPTIONS('snapshot-id'='${first}') */;

-- Metadata tables, each by its columns and its number of rows
COLUMNS `sales$entries`;
COLUMNS `sales$files`;
COLUMNS `sales$data_files`;
COLUMNS `sales$delete_files`;
COLUMNS `sales$history`;
COLUMNS `sales$metadata_log_entries`;
COLUMNS `sales$SNAPSHOTS`;
COLUMNS `sales$refs`;
COLUMNS `sales$manifests`;
COLUMNS `sales$partitions`;
COLUMNS `sales$all_data_files`;
COLUMNS `sales$all_delete_files`;
COLUMNS `sales$all_files`;
COLUMNS `sales$all_manifests`;
COLUMNS `sales$all_entries`;
-- differs: Metadata tables
-- frazil: +I[pos, BIGINT
-- incumbent: error: Invalid partition key
COLUMNS `sales$position_deletes`;
-- gives: +I[snapshots, 1]
SELECT t, COUNT(*) FROM (
  SELECT 'entries' AS t FROM `by_month$entries` UNION ALL SELECT 'files' FROM `by_month$files`
  UNION ALL SELECT 'data_files' FROM `by_month$data_files` UNION ALL SELECT 'delete_files' FROM `by_month$delete_files`
  UNION ALL SELECT 'history' FROM `by_month$history` UNION ALL SELECT 'log' FROM `by_month$metadata_log_entries`
  UNION ALL SELECT 'snapshots' FROM `by_month$snapshots` UNION ALL SELECT 'refs' FROM `by_month$refs`
  UNION ALL SELECT 'manifests' FROM `by_month$manifests` UNION ALL SELECT 'partitions' FROM `by_month$partitions`
  UNION ALL SELECT 'all_data' FROM `by_month$all_data_files` UNION ALL SELECT 'all_deletes' FROM `by_month$all_delete_files`
  UNION ALL SELECT 'all_files' FROM `by_month$all_files` UNION ALL SELECT 'all_manifests' FROM `by_month$all_manifests`
  UNION ALL SELECT 'all_entries' FROM `by_month$all_entries`) GROUP BY t;
-- gives: error: sales$nothing
SELECT * FROM `sales$nothing`;

-- What the incumbent does not support
-- differs: More statements
-- frazil: +I[5]
-- incumbent: error: is not implemented
SELECT COUNT(*) FROM sales FOR SYSTEM_TIME AS OF TIMESTAMP '2999-01-01 00:00:00';
-- differs: More statements
-- frazil: +I[
-- incumbent: error: SupportsRowLevelUpdate
UPDATE aside.regions SET id = 3;
-- differs: More statements
-- frazil: +I[
-- incumbent: error: SupportsRowLevelDelete
DELETE FROM aside.regions WHERE region = 'asia';
-- differs: More statements
-- frazil: +I[
-- incumbent: error: SupportsTruncate
TRUNCATE TABLE aside.regions;
-- differs: More statements
-- frazil: +I[
-- incumbent: error: getProcedure is not implemented
CALL sys.create_tag('aside.regions', 'empty');

-- Streaming, and every kind of change
SESSION streaming;
SET execution.checkpointing.interval = 100 ms;
CREATE TABLE streamed (id INT);
INSERT INTO streamed SELECT id FROM sales;
-- gives: error: nbounded
INSERT OVERWRITE streamed SELECT id FROM sales /*+ OPTIONS('streaming'='true') */;
CREATE TABLE totals (region STRING, n BIGINT, PRIMARY KEY (region) NOT ENFORCED);
INSERT INTO totals SELECT region, COUNT(*) FROM sales GROUP BY region;
CREATE TABLE latest (id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('write.upsert.enabled'='true');
INSERT INTO latest VALUES (1, 'a'), (2, 'b');
INSERT INTO latest VALUES (1, 'c');
CREATE TABLE aside.keyed (id INT, PRIMARY KEY (id) NOT ENFORCED);
INSERT INTO aside.keyed VALUES (1);
INSERT INTO aside.keyed VALUES (1);
CREATE TABLE aside.ancient (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH ('format-version'='1');
-- differs: Inserts into a table with a key
-- frazil: error: format version 1
-- incumbent: +I[
INSERT INTO aside.ancient VALUES (1);
CREATE TABLE aside.keyless (region STRING, n BIGINT);
-- differs: Updates into a table without a key
-- frazil: error: doesn't support consuming update changes
-- incumbent: +I[
INSERT INTO aside.keyless SELECT region, COUNT(*) FROM sales GROUP BY region;
CREATE TEMPORARY VIEW probe AS SELECT 1 AS id, PROCTIME() AS pt;
-- differs: More statements
-- frazil: +I[abc]
-- incumbent: error: TEMPORAL_JOIN
SELECT s.name FROM probe p JOIN sales FOR SYSTEM_TIME AS OF p.pt s ON s.id = p.id;
SESSION batch;
-- gives: +I[africa, 1] +I[asia, 3] +I[europe, 1]
SELECT * FROM totals;
-- differs: Updates into a table without a key
-- frazil: +I[0]
-- incumbent: +I[7]
SELECT COUNT(*) FROM aside.keyless;
-- gives: +I[1, c] +I[2, b]
SELECT * FROM latest;
-- differs: Deletes of upserts
-- frazil: +I[1]
-- incumbent: +I[2]
SELECT DISTINCT content FROM `latest$delete_files`;
-- differs: Inserts into a table with a key
-- frazil: +I[1]
-- incumbent: +I[2]
SELECT COUNT(*) FROM aside.keyed;
