package dev.frazil.benchmarks.driver.arrow;

import dev.frazil.arrow.ArrowScan;
import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.protocol.Commands;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.WorkerLoop;
import dev.frazil.io.BoundCatalogs;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoSettings;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.Table;

/** A worker whose commands load a table and take all of its batches. */
public final class ArrowWorker implements Commands {
  /** ArrowScan's default, which DuckDB is asked for too. */
  static final int BATCH_ROWS = 4096;

  private final IoRuntime runtime = IoRuntime.shared(IoSettings.defaults());
  private Checksum checksum = Checksum.EMPTY;

  public static void main(String[] args) {
    WorkerLoop.serve(ArrowWorker::new);
  }

  /** Returns the command for a scan. Unless it hashes its rows, it only counts them. */
  public static String scan(String metadataFile, int threads, boolean hash) {
    return threads + " " + hash + " " + metadataFile;
  }

  @Override
  public void run(String command) throws IOException {
    checksum = Checksum.EMPTY;
    if (command.isEmpty()) {
      return;
    }
    String[] words = command.split(" ", 3);
    boolean hash = Boolean.parseBoolean(words[1]);
    Table table = BoundCatalogs.loadTable(words[2], null, runtime);
    ArrowScan scan =
        ArrowScan.of(table)
            .batchRows(BATCH_ROWS)
            .runtime(runtime)
            .parallelism(Integer.parseInt(words[0]));
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = scan.open(allocator)) {
      checksum = ArrowHasher.drain(reader, hash);
    }
  }

  @Override
  public Outcome outcome() {
    return Outcome.of(checksum);
  }
}
