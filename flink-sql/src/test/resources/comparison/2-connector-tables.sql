CREATE TABLE origin (id INT, ts TIMESTAMP(6));
INSERT INTO origin VALUES (1, TIMESTAMP '2024-05-01 10:00:00');
-- gives: error: connector
CREATE TABLE bad (id INT) WITH ('connector'='iceberg');
USE CATALOG default_catalog;

-- The database and the table take the Flink table's names, and are made on first use.
CREATE TABLE named (id INT, name STRING) PARTITIONED BY (name) WITH ('connector'='iceberg',
  'catalog-name'='lake', ${lake}, 'location'='file://${home}/named', 'owner'='sales', 'jdbc.password'='hunter2');
-- gives: error: doesn't exist
DESCRIBE lake.default_database.named;
SELECT * FROM named;
INSERT INTO named VALUES (1, 'a');
-- gives: +I[1, a]
SELECT * FROM named;
-- gives: [1]
FILES ${home}/named;
DROP TABLE named;
USE lake.default_database;
-- gives: +I[1, a]
SELECT * FROM named;
-- gives: [sales]
OPTION named owner;
-- differs: Properties of connector tables
-- frazil: [null]
-- incumbent: [hunter2]
OPTION named jdbc.password;
USE default_catalog.default_database;

-- catalog-database, catalog-table, and a part of the columns in another order
CREATE TABLE part (ts TIMESTAMP(6), id INT) WITH ('connector'='iceberg', 'catalog-name'='lake', ${lake},
  'catalog-database'='db', 'catalog-table'='origin');
-- gives: +I[2024-05-01T10:00, 1]
SELECT * FROM part;
CREATE TABLE nameless (id INT) WITH ('connector'='iceberg', ${lake});
-- gives: error: catalog-name
SELECT * FROM nameless;
CREATE TABLE small (id TINYINT) WITH ('connector'='iceberg', 'catalog-name'='lake', ${lake},
  'catalog-database'='db', 'catalog-table'='origin');
-- differs: Declared types
-- frazil: +I[1]
-- incumbent: error: ClassCastException
SELECT * FROM small;
CREATE TABLE lake.aside.existing (id INT, PRIMARY KEY (id) NOT ENFORCED);
CREATE TABLE upserted (id INT, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector'='iceberg', 'catalog-name'='lake', ${lake},
  'catalog-database'='aside', 'catalog-table'='existing', 'write.upsert.enabled'='true');
INSERT INTO upserted VALUES (1);
INSERT INTO upserted VALUES (1);
-- differs: Properties of connector tables
-- frazil: +I[1]
-- incumbent: +I[2]
SELECT COUNT(*) FROM upserted;

-- src-catalog
CREATE TABLE copy WITH (${lake}) LIKE lake.db.origin;
INSERT INTO copy VALUES (2, TIMESTAMP '2024-05-01 10:05:00');
-- gives: +I[1] +I[2]
SELECT id FROM copy;
CREATE TABLE bare LIKE lake.db.origin;
-- differs: LIKE in another catalog
-- frazil: +I[1] +I[2]
-- incumbent: error: HiveCatalog
SELECT id FROM bare;

-- use-dynamic-iceberg-sink, dynamic-record-generator-impl, table.props.*
CREATE TABLE routed (data VARIANT, avro_schema STRING, avro_schema_id STRING) WITH ('connector'='iceberg',
  'catalog-name'='lake', ${lake}, 'catalog-database'='aside', 'catalog-table'='routed',
  'use-dynamic-iceberg-sink'='true', 'table.props.owner'='sales',
  'dynamic-record-generator-impl'='org.apache.iceberg.flink.sink.dynamic.VariantAvroDynamicTableRecordGenerator');
-- differs: The dynamic sink
-- frazil: error: belongs to the dynamic sink
-- incumbent: Sink(table=[default_catalog.default_database.routed]
EXPLAIN INSERT INTO routed SELECT PARSE_JSON('{"id":1}'), '{}', '1';

-- A watermark from the source
SESSION streaming;
USE CATALOG default_catalog;
CREATE TABLE timed (rt AS CAST(ts AS TIMESTAMP(3)), WATERMARK FOR rt AS SOURCE_WATERMARK())
  WITH (${lake}, 'watermark-column'='ts') LIKE lake.db.origin;
-- gives: +I[2024-05-01T10:00, 1] +I[2024-05-01T10:05, 1]
SELECT window_start, COUNT(*) FROM TUMBLE(TABLE timed, DESCRIPTOR(rt), INTERVAL '1' MINUTE) GROUP BY window_start, window_end;
