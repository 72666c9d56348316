package dev.frazil.flink.sql.internal.table;

import dev.frazil.flink.TableLoader;
import org.apache.iceberg.Table;

/**
 * A table as the planner sees it now, and the way in which a job's tasks load it. The table's
 * catalog may be closed, so all IO goes through the loader.
 */
public record LoadedTable(TableLoader loader, Table table) {}
