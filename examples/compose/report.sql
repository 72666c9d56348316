-- Counts the events that have reached the table.

SET 'execution.runtime-mode' = 'batch';

SELECT kind, COUNT(*) AS events FROM web.events GROUP BY kind ORDER BY kind;
