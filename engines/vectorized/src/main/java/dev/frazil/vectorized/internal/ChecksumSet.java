package dev.frazil.vectorized.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.IntPredicate;
import java.util.zip.CRC32;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/** CRC-32 values in one key-value entry of a footer: ascending, big-endian, and in Base64. */
final class ChecksumSet {
  private int[] checksums = new int[16];
  private int size;

  static int checksum(byte[] bytes, int offset, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  void add(int checksum) {
    if (size == checksums.length) {
      checksums = Arrays.copyOf(checksums, 2 * size);
    }
    checksums[size++] = checksum;
  }

  KeyValue entry(String key) {
    Arrays.sort(checksums, 0, size);
    ByteBuffer bytes = ByteBuffer.allocate(size * Integer.BYTES);
    bytes.asIntBuffer().put(checksums, 0, size);
    return new KeyValue(key).setValue(Base64.getEncoder().encodeToString(bytes.array()));
  }

  /** Returns a test for membership, which everything passes if the footer has no such entry. */
  static IntPredicate of(FileMetaData footer, String key) {
    if (FooterChecksum.isFrazils(footer) && footer.key_value_metadata != null) {
      for (KeyValue entry : footer.key_value_metadata) {
        if (key.equals(entry.key) && entry.value != null) {
          int[] known = decode(entry.value);
          return checksum -> Arrays.binarySearch(known, checksum) >= 0;
        }
      }
    }
    return checksum -> true;
  }

  private static int[] decode(String text) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      int[] checksums = new int[bytes.length / Integer.BYTES];
      ByteBuffer.wrap(bytes).asIntBuffer().get(checksums);
      return checksums;
    } catch (IllegalArgumentException damaged) {
      return new int[0];
    }
  }
}
