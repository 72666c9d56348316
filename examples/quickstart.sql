-- Streams generated orders into a partitioned Iceberg table, then queries it.
-- Run it with: bin/sql -f examples/quickstart.sql
-- Each run adds 50,000 orders. Delete the folder .frazil to start again.

CREATE DATABASE IF NOT EXISTS shop;

CREATE TABLE IF NOT EXISTS shop.orders (
  id BIGINT,
  region STRING,
  amount DECIMAL(9, 2),
  placed_at TIMESTAMP_LTZ(6)
) PARTITIONED BY (region);

CREATE TEMPORARY TABLE new_orders (id BIGINT, cents INT) WITH (
  'connector' = 'datagen',
  'number-of-rows' = '50000',
  'rows-per-second' = '15000',
  'fields.id.min' = '1',
  'fields.cents.min' = '100',
  'fields.cents.max' = '20000'
);

-- Each checkpoint commits the rows since the last one, as one Iceberg snapshot.
SET 'execution.checkpointing.interval' = '1 s';

INSERT INTO shop.orders
SELECT
  id,
  CASE MOD(id, 3) WHEN 0 THEN 'americas' WHEN 1 THEN 'asia' ELSE 'europe' END,
  CAST(cents / 100.0 AS DECIMAL(9, 2)),
  CURRENT_TIMESTAMP
FROM new_orders;

SET 'execution.runtime-mode' = 'batch';

SELECT COALESCE(region, 'total') AS region, COUNT(*) AS orders, SUM(amount) AS revenue
FROM shop.orders
GROUP BY ROLLUP (region)
ORDER BY 1;
