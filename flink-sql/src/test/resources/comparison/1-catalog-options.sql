-- catalog-type, warehouse, property-version, clients, and keys that nobody knows
CREATE CATALOG h WITH ('type'='iceberg', 'catalog-type'='HaDoop', 'warehouse'='file://${home}/h',
  'property-version'='1', 'clients'='5', 'something-else'='x', 'table-default.owner'='sales');
CREATE DATABASE h.shop;
USE h.shop;
CREATE TABLE t (id INT);
INSERT INTO t VALUES (1);
-- gives: +I[1]
SELECT * FROM t;
-- gives: [sales]
OPTION t owner;
-- gives: error: warehouse
CREATE CATALOG bad WITH ('type'='iceberg', 'catalog-type'='hadoop');
-- gives: error: nonsense
CREATE CATALOG bad WITH ('type'='iceberg', 'catalog-type'='nonsense');
-- differs: Catalog types
-- frazil: OK
-- incumbent: error: Unknown catalog-type: jdbc
CREATE CATALOG j WITH ('type'='iceberg', 'catalog-type'='jdbc', 'uri'='jdbc:sqlite:${home}/j.db', 'warehouse'='file://${home}/j');

-- The default type is hive, whose jars neither side has here.
-- gives: error: ive
CREATE CATALOG bad WITH ('type'='iceberg');
-- gives: error: hive-site.xml
CREATE CATALOG bad WITH ('type'='iceberg', 'hive-conf-dir'='${home}/none');
-- gives: error: -site.xml
CREATE CATALOG bad WITH ('type'='iceberg', 'hadoop-conf-dir'='${home}/none');

-- catalog-impl, which every script's catalog lake uses
-- gives: error: catalog-type and catalog-impl
CREATE CATALOG bad WITH ('type'='iceberg', 'catalog-type'='hadoop', ${lake});

-- uri, credential, token
CREATE CATALOG r WITH ('type'='iceberg', 'catalog-type'='rest', 'uri'='${rest}', 'credential'='client:rest-client-secret');
CREATE DATABASE r.shop;
CREATE TABLE r.shop.t (id INT);
INSERT INTO r.shop.t VALUES (2);
-- gives: +I[2]
SELECT * FROM r.shop.t;
CREATE CATALOG bearer WITH ('type'='iceberg', 'catalog-type'='rest', 'uri'='${rest}', 'token'='${token}');
-- gives: +I[t]
SHOW TABLES IN bearer.shop;
-- gives: error: NotAuthorized
CREATE CATALOG bad WITH ('type'='iceberg', 'catalog-type'='rest', 'uri'='${rest}', 'token'='wrong');
-- gives: error: uri
CREATE CATALOG bad WITH ('type'='iceberg', 'catalog-type'='rest');

-- default-database, base-namespace
CREATE CATALOG b WITH ('type'='iceberg', 'catalog-type'='hadoop', 'warehouse'='file://${home}/b',
  'base-namespace'='org.team', 'default-database'='main');
USE CATALOG b;
-- gives: +I[main]
SHOW CURRENT DATABASE;
-- gives: error: main does not exist
SHOW TABLES;
CREATE DATABASE main;
CREATE TABLE t (id INT);
INSERT INTO t VALUES (3);
-- gives: [1]
FILES ${home}/b/org/team/main/t;
-- gives: +I[main]
SHOW DATABASES;

-- cache-enabled, cache.expiration-interval-ms
CREATE CATALOG fresh WITH ('type'='iceberg', 'catalog-type'='hadoop', 'warehouse'='file://${home}/h', 'cache-enabled'='false');
CREATE CATALOG brief WITH ('type'='iceberg', 'catalog-type'='hadoop', 'warehouse'='file://${home}/h', 'cache.expiration-interval-ms'='3600000');
DESCRIBE brief.shop.t;
ALTER TABLE fresh.shop.t ADD name STRING;
-- gives: name
DESCRIBE brief.shop.t;
-- gives: name
DESCRIBE h.shop.t;
-- gives: error: cache.expiration-interval-ms
CREATE CATALOG bad WITH ('type'='iceberg', ${lake}, 'cache.expiration-interval-ms'='0');
