package dev.frazil.benchmarks.driver.arrow;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.flink.FlinkWorker;
import dev.frazil.benchmarks.protocol.Commands;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.WorkerLoop;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** A worker whose commands are DuckDB's SQL. It takes a query's rows as Arrow batches. */
public final class DuckDbWorker implements Commands {
  private final Connection connection;
  private Checksum checksum = Checksum.EMPTY;

  private DuckDbWorker() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(FlinkWorker.PARALLELISM));
    settings.setProperty("jdbc_stream_results", "true");
    // Frazil's threads keep no order either.
    settings.setProperty("preserve_insertion_order", "false");
    settings.setProperty("autoinstall_known_extensions", "false");
    connection = DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  public static void main(String[] args) {
    WorkerLoop.serve(DuckDbWorker::new);
  }

  /** Returns the command for a statement. Unless it hashes its rows, it only counts them. */
  public static String command(String sql, boolean hash) {
    return hash + " " + sql;
  }

  @Override
  public void run(String command) throws SQLException, IOException {
    checksum = Checksum.EMPTY;
    if (command.isEmpty()) {
      return;
    }
    String[] words = command.split(" ", 2);
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(words[1])) {
        try (DuckDBResultSet rows = statement.getResultSet().unwrap(DuckDBResultSet.class);
            BufferAllocator allocator = new RootAllocator();
            ArrowReader reader =
                (ArrowReader) rows.arrowExportStream(allocator, ArrowWorker.BATCH_ROWS)) {
          checksum = ArrowHasher.drain(reader, Boolean.parseBoolean(words[0]));
        }
      }
    }
  }

  @Override
  public Outcome outcome() {
    return Outcome.of(checksum);
  }
}
