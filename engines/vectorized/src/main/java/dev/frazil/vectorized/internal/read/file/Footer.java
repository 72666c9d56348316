package dev.frazil.vectorized.internal.read.file;

import dev.frazil.io.ByteRange;
import dev.frazil.vectorized.internal.FooterChecksum;
import dev.frazil.vectorized.internal.HeaderChecksums;
import dev.frazil.vectorized.internal.IndexChecksums;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** A file's parsed footer. What it hands out has been checked against the file's extent. */
public final class Footer {
  /** These writers left the dictionary page's header out of a chunk's size. */
  private static final Pattern SHORT_CHUNK_WRITERS =
      Pattern.compile("parquet-mr( version 1\\.[012]\\..*)?");

  private static final int SHORT_CHUNK_PADDING = 100;

  private final FileMetaData metadata;
  private final SchemaNode schema;
  private final List<SchemaNode> leaves = new ArrayList<>();
  private final long dataEnd;
  private final int chunkPadding;
  private final Predicate<PageHeader> headerChecksums;
  private @Nullable Predicate<byte[]> indexChecksums;

  /** Parses the bytes, which it keeps, of a footer that starts at an offset. */
  public Footer(byte[] bytes, long offset) {
    metadata = new ThriftReader(ByteInput.of(bytes)).read(new FileMetaData(), "the footer");
    if (!FooterChecksum.holds(metadata, bytes)) {
      throw UnreadableException.damaged("the footer does not match its checksum");
    }
    if (metadata.isSetEncryption_algorithm()) {
      throw UnreadableException.unsupported("Parquet encryption");
    }
    schema = SchemaNode.parse(metadata.schema, leaves);
    dataEnd = offset;
    headerChecksums = HeaderChecksums.of(metadata);
    chunkPadding = SHORT_CHUNK_WRITERS.matcher(createdBy()).matches() ? SHORT_CHUNK_PADDING : 0;
  }

  public SchemaNode schema() {
    return schema;
  }

  public String createdBy() {
    return metadata.created_by == null ? "" : metadata.created_by;
  }

  public boolean hasColumnOrders() {
    return metadata.isSetColumn_orders();
  }

  /** Returns whether the bounds of a leaf follow the order that its type defines. */
  public boolean hasTypeOrder(SchemaNode leaf) {
    return metadata.getColumn_ordersSize() == leaves.size()
        && metadata.column_orders.get(leaf.leafIndex()).isSetTYPE_ORDER();
  }

  /** Returns the row groups that hold rows. */
  public List<RowGroupInfo> rowGroups() {
    List<RowGroupInfo> groups = new ArrayList<>(metadata.row_groups.size());
    long position = 0;
    for (RowGroup group : metadata.row_groups) {
      if (group.num_rows < 0
          || group.num_rows > Long.MAX_VALUE - position
          || group.columns.size() != leaves.size()) {
        throw UnreadableException.damaged(
            "a row group declares %d rows and %d of the %d columns"
                .formatted(group.num_rows, group.columns.size(), leaves.size()));
      }
      if (group.num_rows > 0) {
        groups.add(new RowGroupInfo(group, position, midpoint(group)));
      }
      position += group.num_rows;
    }
    return groups;
  }

  private long midpoint(RowGroup group) {
    if (leaves.isEmpty()) {
      return FileBytes.MAGIC_BYTES;
    }
    long bytes = 0;
    for (ColumnChunk column : group.columns) {
      bytes += metadataOf(column).total_compressed_size;
    }
    // Checking one chunk here vouches for the row count of a scan that reads no column.
    return Math.max(FileBytes.MAGIC_BYTES, chunk(group, leaves.get(0)).start() + bytes / 2);
  }

  public Chunk chunk(RowGroup group, SchemaNode leaf) {
    ColumnChunk column = group.columns.get(leaf.leafIndex());
    ColumnMetaData chunk = metadataOf(column);
    long start =
        chunk.dictionary_page_offset > 0 && chunk.dictionary_page_offset < chunk.data_page_offset
            ? chunk.dictionary_page_offset
            : chunk.data_page_offset;
    long length = chunk.total_compressed_size;
    if (!isInside(start, length)) {
      throw UnreadableException.damaged("a chunk lies outside the file").inColumn(leaf.path());
    }
    if (chunk.type != leaf.element().type
        || chunk.num_values < group.num_rows
        || (leaf.repetition() == 0 && chunk.num_values != group.num_rows)) {
      throw UnreadableException.damaged(
              "a chunk has %d values of type %s for %d rows of type %s"
                  .formatted(chunk.num_values, chunk.type, group.num_rows, leaf.element().type))
          .inColumn(leaf.path());
    }
    return new Chunk(
        column, start, Math.min(dataEnd, start + length + chunkPadding), headerChecksums);
  }

  /** Returns the range of an index or a bloom filter. */
  public ByteRange range(long offset, long length, String what) {
    if (!isInside(offset, length)) {
      throw UnreadableException.damaged(what + " lies outside the file");
    }
    return new ByteRange(offset, Limits.checkBytes(length, what));
  }

  /** Returns the bytes of an index or a bloom filter, unless they fail their checksum. */
  public byte[] checkedIndex(byte[] bytes) {
    if (indexChecksums == null) {
      indexChecksums = IndexChecksums.of(metadata);
    }
    if (!indexChecksums.test(bytes)) {
      throw UnreadableException.damaged("an index does not match its checksum");
    }
    return bytes;
  }

  /** Returns how many bytes lie between an offset and the footer. */
  public long bytesAfter(long offset) {
    return dataEnd - offset;
  }

  private boolean isInside(long offset, long length) {
    return offset >= FileBytes.MAGIC_BYTES && length > 0 && length <= dataEnd - offset;
  }

  private static ColumnMetaData metadataOf(ColumnChunk column) {
    if (column.file_path != null && !column.file_path.isEmpty()) {
      throw UnreadableException.unsupported("a column chunk in another file");
    }
    if (column.meta_data == null) {
      throw UnreadableException.damaged("a column chunk has no metadata");
    }
    return column.meta_data;
  }
}
