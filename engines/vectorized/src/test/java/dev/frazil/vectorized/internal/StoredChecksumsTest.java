package dev.frazil.vectorized.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

/** Files in users' tables hold these values, so they must pass in every later release. */
class StoredChecksumsTest {
  @Test
  void footer() throws IOException {
    byte[] bytes =
        Base64.getDecoder()
            .decode("FQIZHEgBbQAWABkMGRwYE2ZyYXppbC5mb290ZXIuY3JjMzIYCDUyZDE0MmU0ABgGZnJhemlsAA==");
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes));

    assertThat(FooterChecksum.holds(footer, bytes)).isTrue();
    bytes[1] ^= 4;
    assertThat(FooterChecksum.holds(footer, bytes)).isFalse();
    assertThat(FooterChecksum.holds(footer.setCreated_by("a tool that rewrote it"), bytes))
        .isTrue();
  }

  @Test
  void indexes() {
    assertThat(IndexChecksums.of(footerWith("frazil.index.crc32", "1W8rlFW8gB0=")))
        .accepts(new byte[] {1, 2, 3}, new byte[] {4})
        .rejects(new byte[] {1, 2});
  }

  @Test
  void pageHeaders() {
    DataPageHeader v1 =
        new DataPageHeader(3, Encoding.RLE_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED);
    DataPageHeaderV2 v2 = new DataPageHeaderV2(3, 0, 3, Encoding.PLAIN, 2, 1);

    assertThat(HeaderChecksums.of(footerWith("frazil.header.crc32", "hA9XdNbwWafofUPS")))
        .accepts(
            header(PageType.DICTIONARY_PAGE)
                .setDictionary_page_header(new DictionaryPageHeader(3, Encoding.PLAIN)),
            header(PageType.DATA_PAGE).setData_page_header(v1),
            header(PageType.DATA_PAGE_V2).setData_page_header_v2(v2))
        .rejects(header(PageType.DATA_PAGE).setData_page_header(v1.deepCopy().setNum_values(2)));
  }

  private static PageHeader header(PageType type) {
    return new PageHeader(type, 20, 10).setCrc(7);
  }

  private static FileMetaData footerWith(String key, String value) {
    return new FileMetaData()
        .setCreated_by("frazil version 0.1.0")
        .setKey_value_metadata(List.of(new KeyValue(key).setValue(value)));
  }
}
