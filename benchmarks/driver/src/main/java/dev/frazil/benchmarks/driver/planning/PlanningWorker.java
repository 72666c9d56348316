package dev.frazil.benchmarks.driver.planning;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.protocol.Commands;
import dev.frazil.benchmarks.protocol.Outcome;
import dev.frazil.benchmarks.protocol.WorkerLoop;
import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.source.FrazilSource;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.nio.file.Path;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A worker whose commands have the source's enumerator hand out a table's splits. The checksum
 * holds the count of files in place of rows, and the count of splits in place of a sum.
 */
public final class PlanningWorker implements Commands {
  private final CatalogLoader catalog;
  private Checksum counts = Checksum.EMPTY;

  private PlanningWorker(String name, Path folder) {
    this.catalog = CatalogLoader.of(name, SqliteCatalogs.properties(folder));
  }

  /** Takes the catalog's name and its folder. */
  public static void main(String[] args) {
    WorkerLoop.serve(() -> new PlanningWorker(args[0], Path.of(args[1])));
  }

  /** Returns the command for a table, whose name starts with its catalog's. */
  public static String plan(String table, int readers) {
    return readers + " " + table.substring(table.indexOf('.') + 1);
  }

  @Override
  public void run(String command) throws Exception {
    if (command.isEmpty()) {
      return;
    }
    String[] words = command.split(" ", 2);
    TableLoader table = TableLoader.fromCatalog(catalog, TableIdentifier.parse(words[1]));
    ScanSource source = (ScanSource) FrazilSource.forRowData().tableLoader(table).build();
    counts = new InstantReaders(source, Integer.parseInt(words[0])).takeAllSplits();
  }

  @Override
  public Outcome outcome() {
    return Outcome.of(counts);
  }
}
