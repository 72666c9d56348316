package dev.frazil.engine.internal.deletes;

import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;
import org.roaringbitmap.RoaringBitmap;

/** Rows of one data file, by position. The spec and the partition are the file's own. */
public record FileRows(String location, int specId, StructLike partition, RoaringBitmap positions) {
  public static FileRows of(DataFile file, RoaringBitmap positions) {
    return new FileRows(file.location(), file.specId(), file.partition(), positions);
  }
}
