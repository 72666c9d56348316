package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.engine.internal.deletes.FileRows;
import java.io.Serializable;
import org.apache.iceberg.DataFile;
import org.roaringbitmap.RoaringBitmap;

/** Rows of an old file that follow each other in a new one, from a position on. */
public record Move(String source, RoaringBitmap positions, DataFile target, long firstPosition)
    implements Serializable {

  /** Returns where those of the old file's deleted rows that were copied are now. */
  FileRows follow(RoaringBitmap deleted) {
    RoaringBitmap moved = new RoaringBitmap();
    RoaringBitmap.and(positions, deleted)
        .forEach(
            (int position) ->
                moved.add(Math.toIntExact(firstPosition + positions.rankLong(position) - 1)));
    return FileRows.of(target, moved);
  }
}
