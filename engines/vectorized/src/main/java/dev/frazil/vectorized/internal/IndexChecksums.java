package dev.frazil.vectorized.internal;

import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/**
 * A flipped bit in a page index or a bloom filter would hide rows from a filter, and Parquet has no
 * checksum for either. Frazil's files list one for each in the footer.
 */
public final class IndexChecksums {
  private static final String KEY = "frazil.index.crc32";

  private final ChecksumSet checksums = new ChecksumSet();

  /** Adds one column index, one offset index, or one bloom filter with its header. */
  public void add(byte[] bytes, int offset, int length) {
    checksums.add(ChecksumSet.checksum(bytes, offset, length));
  }

  public KeyValue entry() {
    return checksums.entry(KEY);
  }

  /** Returns a test for the bytes of an index, which all pass if the footer has no checksums. */
  public static Predicate<byte[]> of(FileMetaData footer) {
    IntPredicate known = ChecksumSet.of(footer, KEY);
    return bytes -> known.test(ChecksumSet.checksum(bytes, 0, bytes.length));
  }
}
