package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.arrow.DuckDbWorker;
import dev.frazil.benchmarks.driver.data.BenchTable;
import dev.frazil.benchmarks.driver.measure.Contender;
import dev.frazil.benchmarks.driver.measure.Sample;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import dev.frazil.benchmarks.driver.workers.PlainSide;
import dev.frazil.benchmarks.protocol.Reply;
import java.io.IOException;
import java.nio.file.Path;

/** DuckDB as a reference. Its values are checked once, and its timed jobs only count rows. */
final class DuckDb {
  private static final String NAME = "DuckDB";

  private final PlainSide side;

  DuckDb(Bench bench) throws IOException {
    this.side = bench.plain(NAME, DuckDbWorker.class);
  }

  /** Returns the selected rows of the table's data files as Arrow batches. */
  Contender scan(BenchTable table, ScanContest.Selection selection) {
    String query = select(table.dataFolder()) + selection.clause();
    side.checkValues(DuckDbWorker.command(query, true), selection.expected());
    String count = DuckDbWorker.command(query, false);
    return new Contender(
        NAME, side, () -> Sample.of(side.count(count, selection.expected().rows())));
  }

  /** Writes the table's rows from its memory to a Parquet file in the folder. */
  Contender write(BenchTable table, Path folder) {
    execute("CREATE TABLE in_memory AS " + select(table.dataFolder()));
    Path file = folder.resolve("written.parquet");
    String copy =
        "COPY in_memory TO %s (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 3)"
            .formatted(FlinkSide.literal(file.toString()));
    execute(copy);
    side.checkValues(DuckDbWorker.command(select(folder), true), table.checksum());
    return new Contender(
        NAME,
        side,
        () -> Sample.of(execute(copy)).with("MB", file.toFile().length() / 1e6),
        () -> {});
  }

  private Reply execute(String sql) {
    return side.worker().run(DuckDbWorker.command(sql, false));
  }

  private static String select(Path folder) {
    return "SELECT * FROM read_parquet(" + FlinkSide.literal(folder + "/*.parquet") + ")";
  }
}
