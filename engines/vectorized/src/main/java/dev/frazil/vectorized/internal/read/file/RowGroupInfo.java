package dev.frazil.vectorized.internal.read.file;

import org.apache.parquet.format.RowGroup;

/**
 * A row group and its place in the file.
 *
 * @param midpoint the byte that decides which split it belongs to, as in parquet-java
 */
public record RowGroupInfo(RowGroup metadata, long firstPosition, long midpoint) {
  public long rowCount() {
    return metadata.num_rows;
  }
}
