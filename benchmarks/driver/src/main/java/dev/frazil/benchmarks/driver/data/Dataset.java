package dev.frazil.benchmarks.driver.data;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;

/** The recipe for a table. */
public interface Dataset {
  /** Names the cached table, so it must differ whenever the rows or the files do. */
  String name();

  Schema schema();

  int files();

  /** Returns the rows of one file, counted from 0. */
  Stream<Record> records(int file);

  default Map<String, String> tableProperties() {
    return Map.of();
  }

  /** Tells whether a deletion vector removes the row at this position of each file. */
  default boolean isDeleted(long position) {
    return false;
  }
}
