package dev.frazil.benchmarks.driver.data;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.testing.data.Reference;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;

/** A table, and the checksum that a scan of it must give. */
public record BenchTable(Table table, Checksum checksum) {
  /** Returns the full name, which is the same in Iceberg and in SQL. */
  public String name() {
    return table.name();
  }

  /** Returns the folder of a local table's data files. */
  public Path dataFolder() {
    return dataFolder(table);
  }

  static Path dataFolder(Table table) {
    return localPath(table.location()).resolve("data");
  }

  static Path localPath(String location) {
    return Path.of(location.replaceFirst("^file://", ""));
  }

  /** Returns the checksum of what Iceberg's own reader finds in the table. */
  public Checksum read() {
    RecordChecksum found = new RecordChecksum();
    Reference.read(table).forEach(found::add);
    return found.total();
  }

  public double megabytes() {
    return total(SnapshotSummary.TOTAL_FILE_SIZE_PROP) / 1e6;
  }

  public long files() {
    return total(SnapshotSummary.TOTAL_DATA_FILES_PROP);
  }

  public String describe() {
    return String.format(
        Locale.ROOT, "%,d rows in %,d files, %.0f MB", checksum.rows(), files(), megabytes());
  }

  private long total(String key) {
    table.refresh();
    return PropertyUtil.propertyAsLong(table.currentSnapshot().summary(), key, 0);
  }
}
