package dev.frazil.vectorized.internal.read.file;

import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;

/** One column of one row group, and the bytes that hold its pages. */
public record Chunk(ColumnChunk column, long start, long end) {
  public ColumnMetaData metadata() {
    return column.meta_data;
  }
}
