package dev.frazil.vectorized.internal.read.file;

import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;

/** One column of one row group, and the bytes that hold its pages. */
public record Chunk(ColumnChunk column, long start, long end, Predicate<PageHeader> isIntact) {
  public ColumnMetaData metadata() {
    return column.meta_data;
  }
}
