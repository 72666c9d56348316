package dev.frazil.vectorized.internal;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * A page's checksum leaves out its header, where a flipped count or encoding gives wrong values.
 * Frazil's files list a checksum of each header's numbers in the footer, since some readers fail on
 * a field of our own in the header.
 */
public final class HeaderChecksums {
  private static final String KEY = "frazil.header.crc32";
  private static final int MAX_NUMBERS = 14;

  private final ChecksumSet checksums = new ChecksumSet();

  /** Adds a page, whose bytes start with its header. */
  public void add(byte[] page) throws IOException {
    checksums.add(checksum(Util.readPageHeader(new ByteArrayInputStream(page))));
  }

  public KeyValue entry() {
    return checksums.entry(KEY);
  }

  /** Returns a test for headers, which all pass if the footer has no checksums. */
  public static Predicate<PageHeader> of(FileMetaData footer) {
    IntPredicate known = ChecksumSet.of(footer, KEY);
    return header -> known.test(checksum(header));
  }

  /** Stored files depend on this choice of numbers and on their order. */
  private static int checksum(PageHeader header) {
    ByteBuffer numbers = ByteBuffer.allocate(MAX_NUMBERS * Integer.BYTES);
    numbers.putInt(header.type.getValue()).putInt(header.crc);
    numbers.putInt(header.uncompressed_page_size).putInt(header.compressed_page_size);
    if (header.dictionary_page_header != null) {
      numbers.putInt(header.dictionary_page_header.num_values);
    }
    DataPageHeader v1 = header.data_page_header;
    if (v1 != null) {
      numbers.putInt(v1.num_values).putInt(v1.encoding.getValue());
      numbers.putInt(v1.repetition_level_encoding.getValue());
      numbers.putInt(v1.definition_level_encoding.getValue());
    }
    DataPageHeaderV2 v2 = header.data_page_header_v2;
    if (v2 != null) {
      numbers.putInt(v2.num_values).putInt(v2.encoding.getValue());
      numbers.putInt(v2.repetition_levels_byte_length).putInt(v2.definition_levels_byte_length);
      numbers.putInt(v2.is_compressed ? 1 : 0);
    }
    return ChecksumSet.checksum(numbers.array(), 0, numbers.position());
  }
}
