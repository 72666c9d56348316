-- Databases
CREATE DATABASE shop COMMENT 'the shop' WITH ('a'='1');
CREATE DATABASE IF NOT EXISTS shop;
-- gives: error: already exists
CREATE DATABASE shop;
ALTER DATABASE shop SET ('a'='2', 'b'='3');
-- gives: the shop {a=2, b=3
DATABASE shop;
CREATE TABLE shop.t (id INT);
-- gives: error: not empty
DROP DATABASE shop CASCADE;
DROP TABLE shop.t;
DROP DATABASE shop;
DROP DATABASE IF EXISTS shop;
-- gives: error: does not exist
DROP DATABASE shop;

-- CREATE TABLE, LIKE and AS SELECT
CREATE TABLE orders (id INT COMMENT 'the key', region STRING, PRIMARY KEY (id, region) NOT ENFORCED)
  COMMENT 'all orders' PARTITIONED BY (region) WITH ('format-version'='3', 'owner'='sales', 'location'='file://${home}/orders');
CREATE TABLE IF NOT EXISTS orders (other INT);
-- gives: error: already exists
CREATE TABLE orders (other INT);
INSERT INTO orders VALUES (1, 'asia');
-- gives: PRI(id, region)
COLUMNS orders;
CREATE TABLE aside.copy LIKE orders;
-- gives: PRI(id, region)
COLUMNS aside.copy;
CREATE TABLE filled WITH ('owner'='x') AS SELECT id + 1 AS n, region FROM orders;
-- gives: +I[2, asia]
SELECT * FROM filled;
-- gives: error: asia
CREATE TABLE aside.broken AS SELECT CAST(region AS INT) AS n FROM orders;
-- gives: +I[n, INT
DESCRIBE aside.broken;
USE aside;
-- gives: [sales]
OPTION copy owner;
-- gives: [all orders]
OPTION copy comment;
-- differs: What LIKE copies
-- frazil: [3]
-- incumbent: [null]
OPTION copy format-version;
CREATE TABLE months LIKE db.by_month;
-- differs: What LIKE copies
-- frazil: [month(d)]
-- incumbent: [null]
OPTION months partitioning;
USE db;

-- ALTER TABLE: properties, and those that are commands
CREATE TABLE altered (id INT NOT NULL, n INT NOT NULL, f FLOAT, `old` STRING, gone STRING) WITH ('a'='1', 'b'='2');
INSERT INTO altered VALUES (1, 2, 0.5, 'kept', 'lost');
ALTER TABLE altered SET ('b'='3', 'location'='file://${home}/moved');
ALTER TABLE altered RESET ('a');
INSERT INTO altered VALUES (2, 3, 1.5, 'later', 'lost');
-- gives: [1]
FILES ${home}/moved;
LET first = SELECT snapshot_id FROM `altered$snapshots` WHERE parent_id IS NULL;
LET second = SELECT snapshot_id FROM `altered$snapshots` WHERE parent_id IS NOT NULL;
ALTER TABLE altered SET ('current-snapshot-id'='${first}');
-- gives: +I[1]
SELECT COUNT(*) FROM altered;
ALTER TABLE altered SET ('cherry-pick-snapshot-id'='${second}');
-- gives: error: unknown snapshot
ALTER TABLE altered SET ('current-snapshot-id'='5');

-- ALTER TABLE: columns and the key
ALTER TABLE altered RENAME `old` TO name;
ALTER TABLE altered DROP gone;
ALTER TABLE altered ADD (head STRING COMMENT 'new' FIRST, mid ROW<a INT> AFTER n, tail DATE);
ALTER TABLE altered MODIFY n BIGINT NOT NULL;
ALTER TABLE altered MODIFY n BIGINT;
ALTER TABLE altered MODIFY f DOUBLE COMMENT 'wide' AFTER name;
ALTER TABLE altered ADD PRIMARY KEY (id) NOT ENFORCED;
ALTER TABLE altered MODIFY PRIMARY KEY (id) NOT ENFORCED;
-- gives: +I[name, STRING, true, null] +I[f, DOUBLE, true, null]
COLUMNS altered;
-- gives: +I[null, 1, 2, null, kept, 0.5, null] +I[null, 2, 3, null, later, 1.5, null]
SELECT * FROM altered;
-- gives: error: long -> int
ALTER TABLE altered MODIFY n INT;
-- gives: error: IllegalArgumentException
ALTER TABLE altered MODIFY name STRING NOT NULL;
-- gives: error: must
ALTER TABLE altered ADD must INT NOT NULL;

-- RENAME TO and DROP TABLE
CREATE TABLE brief (id INT);
INSERT INTO brief VALUES (1);
-- gives: error: already exists
ALTER TABLE brief RENAME TO altered;
ALTER TABLE brief RENAME TO renamed;
-- gives: [1]
FILES ${home}/warehouse/db/brief;
DROP TABLE renamed;
-- gives: [0]
FILES ${home}/warehouse/db/brief;
DROP TABLE IF EXISTS renamed;
-- gives: error: does not exist
DROP TABLE renamed;

-- Views. Those in the database aside were made through Iceberg's API.
CREATE VIEW v COMMENT 'large' AS SELECT id, name FROM altered WHERE id > 1;
ALTER VIEW v RENAME TO later;
-- gives: +I[2, later]
SELECT * FROM later;
CREATE VIEW brief AS SELECT 1 AS a;
-- gives: +I[brief] +I[later]
SHOW VIEWS;
-- gives: +I[later]
SHOW TABLES;
-- differs: More DDL
-- frazil: OK
-- incumbent: error: Altering a view
ALTER VIEW brief AS SELECT 2 AS b;
DROP VIEW brief;
-- gives: error: flink_view
SELECT * FROM aside.flink_view;
-- differs: Views of other engines
-- frazil: error: dialect flink
-- incumbent: +I[3]
SELECT * FROM aside.spark_view;

-- What the incumbent does not support
USE aside;
SET table.rtas-ctas.atomicity-enabled = true;
-- gives: error: asia
CREATE TABLE undone AS SELECT CAST(region AS INT) AS n FROM db.orders;
-- differs: Atomic CREATE TABLE AS
-- frazil: error: doesn't exist
-- incumbent: +I[n, INT
DESCRIBE undone;
-- differs: More DDL
-- frazil: OK
-- incumbent: error: computed columns
CREATE TABLE computed (id INT, twice AS id * 2);
-- differs: More DDL
-- frazil: OK
-- incumbent: error: watermark specs
CREATE TABLE marked (ts TIMESTAMP(3), WATERMARK FOR ts AS ts);
-- differs: More DDL
-- frazil: OK
-- incumbent: error: computed columns
CREATE TABLE meta (id INT, _file STRING METADATA VIRTUAL);
-- differs: More DDL
-- frazil: OK
-- incumbent: error: DropConstraint
ALTER TABLE copy DROP PRIMARY KEY;
CREATE TABLE hidden (id INT) WITH ('partitioning'='truncate(10, id)');
INSERT INTO hidden VALUES (12);
-- differs: Layout options
-- frazil: +I[id_trunc=10]
-- incumbent: error: not partitioned
SHOW PARTITIONS hidden;
-- gives: error: Could not execute
CREATE FUNCTION f AS 'a.B';
-- gives: error: Failed to execute ANALYZE
ANALYZE TABLE hidden COMPUTE STATISTICS;
-- gives: error: aterialized
CREATE MATERIALIZED TABLE m FRESHNESS = INTERVAL '1' HOUR AS SELECT * FROM hidden;
