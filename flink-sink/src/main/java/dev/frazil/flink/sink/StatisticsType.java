package dev.frazil.flink.sink;

/** How range distribution learns where the rows lie, under the names that existing jobs use. */
public enum StatisticsType {
  /** Counts every sort key. */
  Map,
  /** Samples the sort keys. */
  Sketch,
  /** Counts up to 10,000 keys, and then samples. */
  Auto
}
