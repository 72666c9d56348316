package dev.frazil.benchmarks.driver.data;

import dev.frazil.benchmarks.checksum.RowHash;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;

/** Another dataset's rows, stored differently. */
public record Variation(
    String name, Dataset base, Map<String, String> tableProperties, int deletedPercent)
    implements Dataset {

  /** Deletes rows that are scattered evenly, so that no page and no batch is spared. */
  public static Dataset withDeletionVectors(Dataset base, int percent) {
    return new Variation(
        base.name() + "_less_" + percent,
        base,
        Map.of(TableProperties.FORMAT_VERSION, "3"),
        percent);
  }

  public static Dataset withRowGroups(Dataset base, long bytes) {
    return new Variation(
        base.name() + "_by_" + bytes,
        base,
        Map.of(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Long.toString(bytes)),
        0);
  }

  @Override
  public Schema schema() {
    return base.schema();
  }

  @Override
  public int files() {
    return base.files();
  }

  @Override
  public Stream<Record> records(int file) {
    return base.records(file);
  }

  @Override
  public boolean isDeleted(long position) {
    return Math.floorMod(RowHash.finish(RowHash.add(RowHash.SEED, position)), 100) < deletedPercent;
  }
}
