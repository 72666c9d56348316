-- Connects the SQL client to the catalog and the store of docker-compose.yml.

CREATE CATALOG lake WITH (
  'type' = 'iceberg',
  'catalog-type' = 'rest',
  'uri' = 'http://catalog:8181',
  's3.endpoint' = 'http://store:8333',
  's3.path-style-access' = 'true',
  's3.access-key-id' = 'example',
  's3.secret-access-key' = 'example-secret',
  'client.region' = 'us-east-1'
);

USE CATALOG lake;

SET 'sql-client.execution.result-mode' = 'tableau';
