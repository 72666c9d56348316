package dev.frazil.vectorized.internal;

import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/**
 * A flipped bit in a page index or a bloom filter would hide rows from a filter, and Parquet has no
 * checksum for either. Frazil's files list the CRC-32 of each in one key-value entry, as eight hex
 * digits apiece and in no order.
 */
public final class IndexChecksums {
  private static final String KEY = "frazil.index.crc32";
  private static final int DIGITS = 8;

  private final StringBuilder digits = new StringBuilder();

  /** Adds one column index, one offset index, or one bloom filter with its header. */
  public void add(byte[] bytes, int offset, int length) {
    digits.append(checksum(bytes, offset, length));
  }

  public KeyValue entry() {
    return new KeyValue(KEY).setValue(digits.toString());
  }

  /** Returns a test for the bytes of an index, which all pass if the footer has no checksums. */
  public static Predicate<byte[]> of(FileMetaData footer) {
    if (FooterChecksum.isFrazils(footer) && footer.key_value_metadata != null) {
      for (KeyValue entry : footer.key_value_metadata) {
        if (KEY.equals(entry.key) && entry.value != null) {
          Set<String> known = new HashSet<>();
          for (int end = DIGITS; end <= entry.value.length(); end += DIGITS) {
            known.add(entry.value.substring(end - DIGITS, end));
          }
          return bytes -> known.contains(checksum(bytes, 0, bytes.length));
        }
      }
    }
    return bytes -> true;
  }

  private static String checksum(byte[] bytes, int offset, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, offset, length);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
