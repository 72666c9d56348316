package dev.frazil.benchmarks.driver.arrow;

import dev.frazil.benchmarks.checksum.RowHash;
import java.util.Arrays;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Hashes the rows of Arrow batches. It is never timed. */
final class ArrowHasher {
  private ArrowHasher() {}

  static long sum(VectorSchemaRoot batch) {
    long[] hashes = new long[batch.getRowCount()];
    Arrays.fill(hashes, RowHash.SEED);
    for (FieldVector column : batch.getFieldVectors()) {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = add(hashes[row], column, row);
      }
    }
    return Arrays.stream(hashes).map(RowHash::finish).sum();
  }

  private static long add(long hash, FieldVector column, int row) {
    if (column.isNull(row)) {
      return RowHash.addNull(hash);
    } else if (column instanceof BigIntVector longs) {
      return RowHash.add(hash, longs.get(row));
    } else if (column instanceof IntVector ints) {
      return RowHash.add(hash, ints.get(row));
    } else if (column instanceof DateDayVector dates) {
      return RowHash.add(hash, dates.get(row));
    } else if (column instanceof DecimalVector decimals) {
      return RowHash.add(hash, decimals.getObject(row).unscaledValue().longValueExact());
    } else if (column instanceof VarCharVector strings) {
      byte[] bytes = strings.get(row);
      return RowHash.add(hash, bytes, 0, bytes.length);
    }
    throw new IllegalArgumentException("The checksum does not cover " + column.getField());
  }
}
