package dev.frazil.vectorized.internal.read;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Seeded damage to a Parquet file. */
final class Mutations {
  private static final int TRAILER_BYTES = 8;
  private static final long[] SIZES = {
    -1, Integer.MIN_VALUE, 30_000_000, 500_000_000, Integer.MAX_VALUE, 1L << 40, Long.MAX_VALUE
  };

  private final byte[] file;
  private final Random random;
  private final int footerStart;
  private final List<Header> headers = new ArrayList<>();

  /** Where the pages end, and the last indexes and the footer begin. */
  private int pagesEnd;

  private record Header(int start, int end) {}

  enum Kind {
    TRUNCATE,
    FLIP_ANYWHERE,
    FLIP_IN_PAGE_HEADER,
    FLIP_IN_INDEXES,
    FLIP_IN_FOOTER,
    HUGE_IN_PAGE_HEADER,
    HUGE_IN_FOOTER,
    HUGE_FOOTER,
    DEEP_SCHEMA,
    DEEP_METADATA
  }

  Mutations(byte[] file, Random random) throws IOException {
    this.file = file;
    this.random = random;
    this.footerStart =
        file.length - TRAILER_BYTES - littleEndian(file).getInt(file.length - TRAILER_BYTES);
    for (RowGroup group : footer().row_groups) {
      for (ColumnChunk column : group.columns) {
        long start =
            column.meta_data.isSetDictionary_page_offset()
                ? column.meta_data.dictionary_page_offset
                : column.meta_data.data_page_offset;
        pagesEnd = (int) (start + column.meta_data.total_compressed_size);
        findHeaders((int) start, pagesEnd);
      }
    }
  }

  private void findHeaders(int start, int end) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(file, start, end - start);
    while (in.available() > 0) {
      int headerStart = end - in.available();
      PageHeader header = Util.readPageHeader(in);
      headers.add(new Header(headerStart, end - in.available()));
      in.skipNBytes(header.compressed_page_size);
    }
  }

  byte[] apply(Kind kind) throws IOException {
    Header header = pick(headers);
    return switch (kind) {
      case TRUNCATE -> Arrays.copyOf(file, random.nextInt(file.length));
      case FLIP_ANYWHERE -> flip(0, file.length, 1 + random.nextInt(4));
      case FLIP_IN_PAGE_HEADER -> flip(header.start(), header.end(), 1);
      case FLIP_IN_INDEXES -> flip(pagesEnd, footerStart, 1);
      case FLIP_IN_FOOTER -> flip(footerStart, file.length, 1);
      case HUGE_IN_PAGE_HEADER -> hugeInPageHeader(header);
      case HUGE_IN_FOOTER -> rewriteFooter(this::hugeInFooter);
      case HUGE_FOOTER -> hugeFooter();
      case DEEP_SCHEMA -> rewriteFooter(Mutations::deepen);
      case DEEP_METADATA -> deepMetadata();
    };
  }

  /** Changes bytes by a bit or altogether. */
  byte[] flip(int from, int to, int count) {
    byte[] bytes = file.clone();
    for (int i = 0; i < count; i++) {
      int change = random.nextBoolean() ? 1 << random.nextInt(8) : 1 + random.nextInt(255);
      bytes[from + random.nextInt(to - from)] ^= (byte) change;
    }
    return bytes;
  }

  /** Takes away every checksum, as most writers have none, so that damage reaches the decoders. */
  byte[] withoutChecksums() throws IOException {
    byte[] bytes = rewriteFooter(footer -> {});
    for (Header place : headers) {
      PageHeader header = header(place);
      header.unsetCrc();
      byte[] shorter = serialize(header);
      // An unknown binary field of the right size fills the gap before the stop byte.
      int gap = place.end() - place.start() - shorter.length;
      ByteBuffer out = ByteBuffer.wrap(bytes, place.start(), place.end() - place.start());
      if (gap >= 2) {
        out.put(shorter, 0, shorter.length - 1).put((byte) 0xF8).put((byte) (gap - 2));
        out.put(new byte[gap - 1]);
      }
    }
    return bytes;
  }

  private byte[] hugeInPageHeader(Header place) throws IOException {
    PageHeader header = header(place);
    int size = (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, hugeSize()));
    switch (random.nextInt(3)) {
      case 0 -> header.setUncompressed_page_size(size);
      case 1 -> header.setCompressed_page_size(size);
      default -> {
        switch (header.type) {
          case DATA_PAGE -> header.data_page_header.setNum_values(size);
          case DATA_PAGE_V2 -> header.data_page_header_v2.setNum_values(size);
          default -> header.dictionary_page_header.setNum_values(size);
        }
      }
    }
    // The header has grown, and the start of its page makes way.
    byte[] longer = serialize(header);
    byte[] bytes = file.clone();
    System.arraycopy(longer, 0, bytes, place.start(), longer.length);
    return bytes;
  }

  private void hugeInFooter(FileMetaData footer) {
    RowGroup group = pick(footer.row_groups);
    ColumnChunk column = pick(group.columns);
    long size = hugeSize();
    switch (random.nextInt(10)) {
      case 0 -> group.setNum_rows(size);
      case 1 -> column.meta_data.setNum_values(size);
      case 2 -> column.meta_data.setTotal_compressed_size(size);
      case 3 -> column.meta_data.setTotal_uncompressed_size(size);
      case 4 -> column.meta_data.setData_page_offset(size);
      case 5 -> column.setColumn_index_length((int) size);
      case 6 -> column.setOffset_index_length((int) size);
      case 7 -> pick(footer.schema).setNum_children((int) size);
      case 8 -> pick(footer.schema).setType_length((int) size);
      default -> {
        group.setNum_rows(size);
        group.columns.forEach(each -> each.meta_data.setNum_values(size));
      }
    }
  }

  private byte[] hugeFooter() {
    if (random.nextBoolean()) {
      byte[] bytes = file.clone();
      littleEndian(bytes).putInt(bytes.length - TRAILER_BYTES, (int) hugeSize());
      return bytes;
    }
    // The schema as a list of 2^31 - 1 structures, or the writer's name as a string that long.
    return random.nextBoolean()
        ? withFooter(new byte[] {0x29, (byte) 0xFC, -1, -1, -1, -1, 7, 0})
        : withFooter(new byte[] {0x68, -1, -1, -1, -1, 7, 0});
  }

  private static void deepen(FileMetaData footer) {
    SchemaElement group =
        new SchemaElement("g").setRepetition_type(FieldRepetitionType.OPTIONAL).setNum_children(1);
    footer.schema.addAll(1, Collections.nCopies(20_000, group));
  }

  /** An unknown field that is a structure in a structure, or a list in a list, on and on. */
  private byte[] deepMetadata() {
    byte[] footer = new byte[200_000];
    Arrays.fill(footer, (byte) (random.nextBoolean() ? 0xFC : 0x19));
    return withFooter(footer);
  }

  /** The footer gets another writer's name, so that its checksum does not count. */
  private byte[] rewriteFooter(Consumer<FileMetaData> change) throws IOException {
    FileMetaData footer = footer().setCreated_by("another writer");
    change.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, out);
    return withFooter(out.toByteArray());
  }

  private byte[] withFooter(byte[] footer) {
    return littleEndian(new byte[footerStart + footer.length + TRAILER_BYTES])
        .put(file, 0, footerStart)
        .put(footer)
        .putInt(footer.length)
        .put(file, 0, Integer.BYTES)
        .array();
  }

  private FileMetaData footer() throws IOException {
    return Util.readFileMetaData(new ByteArrayInputStream(file, footerStart, file.length));
  }

  private PageHeader header(Header place) throws IOException {
    return Util.readPageHeader(new ByteArrayInputStream(file, place.start(), file.length));
  }

  private static byte[] serialize(PageHeader header) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writePageHeader(header, out);
    return out.toByteArray();
  }

  private long hugeSize() {
    return SIZES[random.nextInt(SIZES.length)];
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
