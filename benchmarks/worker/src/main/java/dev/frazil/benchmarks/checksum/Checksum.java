package dev.frazil.benchmarks.checksum;

import java.io.Serializable;

/** A count of rows and the sum of their hashes. */
public record Checksum(long rows, long sum) implements Serializable {
  public static final Checksum EMPTY = new Checksum(0, 0);

  public static Checksum parse(String text) {
    String[] parts = text.split(" rows, sum ", 2);
    return new Checksum(Long.parseLong(parts[0]), Long.parseUnsignedLong(parts[1], 16));
  }

  public Checksum plus(Checksum other) {
    return new Checksum(rows + other.rows, sum + other.sum);
  }

  @Override
  public String toString() {
    return rows + " rows, sum " + Long.toHexString(sum);
  }
}
