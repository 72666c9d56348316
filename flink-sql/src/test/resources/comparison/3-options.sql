-- A hint wins over a property that is spelt like one, that over the configuration, and that over
-- Iceberg's property.
USE aside;
-- A table with no sort order and no partitions cannot be written by ranges.
CREATE TABLE modes (id INT) WITH ('write.distribution-mode'='range');
-- gives: error: sort order or
INSERT INTO modes VALUES (1);
SET distribution-mode = none;
INSERT INTO modes VALUES (2);
ALTER TABLE modes SET ('distribution-mode'='range');
-- gives: error: sort order or
INSERT INTO modes VALUES (3);
INSERT INTO modes /*+ OPTIONS('distribution-mode'='none') */ VALUES (4);
ALTER TABLE modes RESET ('distribution-mode');

-- The switches between the old and the new source and sink
SET table.exec.iceberg.use-v2-sink = true;
SET table.exec.iceberg.use-flip27-source = false;
SET table.exec.iceberg.split-assigner-type = SIMPLE;
SET table.exec.iceberg.expose-split-locality-info = false;
CREATE TABLE db.switched (id INT);
INSERT INTO db.switched VALUES (1);
-- gives: +I[1]
SELECT * FROM db.switched;
SET table.exec.iceberg.use-v2-sink = false;
SET table.exec.iceberg.use-flip27-source = true;

-- differs: Misspelt options
-- frazil: error: Did you mean 'write.upsert.enabled'
-- incumbent: OK
CREATE TABLE typo (id INT) WITH ('write.upsert.enabeld'='true');
-- differs: Misspelt options
-- frazil: error: Did you mean 'snapshot-id'
-- incumbent: +I[1]
SELECT * FROM db.switched /*+ OPTIONS('snapshotid'='1') */;
-- differs: Option values
-- frazil: error: streaming cannot be 'ture'
-- incumbent: +I[1]
SELECT * FROM db.switched /*+ OPTIONS('streaming'='ture') */;
-- differs: Option values
-- frazil: +I[1]
-- incumbent: error: NumberFormatException
SELECT * FROM db.switched /*+ OPTIONS('split-size'='64 MB') */;
-- differs: Secrets as table options
-- frazil: error: is a secret
-- incumbent: OK
CREATE TABLE secret (id INT) WITH ('s3.secret-access-key'='hunter2');

LET first = SELECT snapshot_id FROM `modes$snapshots` WHERE parent_id IS NULL;
INSERT OVERWRITE modes VALUES (5);
-- differs: Incremental reads
-- frazil: error: frazil.scan.changes
-- incumbent: +I[4]
SELECT * FROM modes /*+ OPTIONS('start-snapshot-id'='${first}') */;
