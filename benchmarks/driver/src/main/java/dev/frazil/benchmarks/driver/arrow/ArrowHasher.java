package dev.frazil.benchmarks.driver.arrow;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowHash;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Hashes the rows of Arrow batches. Hashing is never timed. */
final class ArrowHasher {
  private ArrowHasher() {}

  /** Takes all batches. Unless it hashes their rows, it only counts them, and the sum is 0. */
  static Checksum drain(ArrowReader reader, boolean hash) throws IOException {
    Checksum checksum = Checksum.EMPTY;
    VectorSchemaRoot batch = reader.getVectorSchemaRoot();
    while (reader.loadNextBatch()) {
      checksum = checksum.plus(new Checksum(batch.getRowCount(), hash ? sum(batch) : 0));
    }
    return checksum;
  }

  private static long sum(VectorSchemaRoot batch) {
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
    } else if (column instanceof StructVector struct) {
      return RowHash.add(hash, hashFields(struct, row));
    } else if (column instanceof ListVector list) {
      return RowHash.add(hash, hashEntries(list, row));
    }
    throw new IllegalArgumentException("The checksum does not cover " + column.getField());
  }

  private static long hashFields(StructVector struct, int row) {
    long hash = RowHash.SEED;
    for (FieldVector field : struct.getChildrenFromFields()) {
      hash = add(hash, field, row);
    }
    return RowHash.finish(hash);
  }

  private static long hashEntries(ListVector list, int row) {
    IntStream entries =
        IntStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row));
    if (list instanceof MapVector) {
      return entries.mapToLong(at -> hashFields((StructVector) list.getDataVector(), at)).sum();
    }
    long hash = RowHash.SEED;
    for (int at : entries.toArray()) {
      hash = add(hash, list.getDataVector(), at);
    }
    return RowHash.finish(hash);
  }
}
