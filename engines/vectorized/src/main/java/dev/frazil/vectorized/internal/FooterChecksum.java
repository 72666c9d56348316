package dev.frazil.vectorized.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;

/**
 * Parquet has checksums for pages and none for the footer, where a flipped bit can swap columns or
 * hide rows. Frazil's files carry one in their last key-value entry: the CRC-32 of the footer's
 * bytes without the entry's value, as eight hex digits.
 */
public final class FooterChecksum {
  private static final String KEY = "frazil.footer.crc32";
  private static final byte[] KEY_BYTES = KEY.getBytes(US_ASCII);
  private static final String WRITER = "frazil";
  private static final int DIGITS = 8;

  /** Thrift puts a field header and a length between a key and its value. */
  private static final int BYTES_BEFORE_VALUE = 2;

  private FooterChecksum() {}

  /** Adds the entry to a footer whose created_by starts with "frazil", and returns its bytes. */
  public static byte[] serialize(FileMetaData footer) throws IOException {
    footer.addToKey_value_metadata(new KeyValue(KEY).setValue("0".repeat(DIGITS)));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, out);
    byte[] bytes = out.toByteArray();
    int value = valueOffset(bytes);
    System.arraycopy(digits(bytes, value), 0, bytes, value, DIGITS);
    return bytes;
  }

  /** Returns false if the footer has a checksum and its bytes do not match it. */
  public static boolean holds(FileMetaData footer, byte[] bytes) {
    // Damage can end the parsing before the name.
    if (footer.created_by != null && !isFrazils(footer)) {
      return true;
    }
    int value = valueOffset(bytes);
    return value < 0
        || Arrays.equals(digits(bytes, value), 0, DIGITS, bytes, value, value + DIGITS);
  }

  /** Tools that rewrite a file copy its entries, which then are stale, and put their name in. */
  static boolean isFrazils(FileMetaData footer) {
    return footer.created_by != null && footer.created_by.startsWith(WRITER);
  }

  private static int valueOffset(byte[] bytes) {
    int keyLength = KEY_BYTES.length;
    for (int end = bytes.length - DIGITS - BYTES_BEFORE_VALUE; end >= keyLength; end--) {
      if (Arrays.equals(KEY_BYTES, 0, keyLength, bytes, end - keyLength, end)) {
        return end + BYTES_BEFORE_VALUE;
      }
    }
    return -1;
  }

  private static byte[] digits(byte[] bytes, int value) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, value);
    crc.update(bytes, value + DIGITS, bytes.length - value - DIGITS);
    return HexFormat.of().toHexDigits((int) crc.getValue()).getBytes(US_ASCII);
  }
}
