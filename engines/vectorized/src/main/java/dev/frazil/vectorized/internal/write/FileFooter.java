package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.WrittenFile;
import dev.frazil.vectorized.internal.FooterChecksum;
import dev.frazil.vectorized.internal.HeaderChecksums;
import dev.frazil.vectorized.internal.IndexChecksums;
import dev.frazil.vectorized.internal.write.column.EncodedChunk;
import dev.frazil.vectorized.internal.write.column.ValueStats;
import dev.frazil.vectorized.internal.write.encoding.ByteSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;

/**
 * Collects what is said about a file's chunks, and writes bloom filters, indexes and the footer.
 */
final class FileFooter {
  // Readers parse this form to tell writers' versions apart.
  private static final String CREATED_BY = "frazil version 0.1.0";
  private static final int BYTES_PER_CHUNK = 800;

  private final ParquetSchema schema;
  private final List<KeyValue> keyValues;
  private final IcebergMetrics metrics;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<PendingFilter> bloomFilters = new ArrayList<>();
  private final ByteSink columnIndexes = new ByteSink();
  private final ByteSink offsetIndexes = new ByteSink();
  private final IndexChecksums checksums = new IndexChecksums();
  private final HeaderChecksums headers = new HeaderChecksums();
  private final ValueStats[] stats;
  private final long[] columnBytes;
  private long rows;

  private record PendingFilter(ColumnMetaData chunk, byte[] bits) {}

  FileFooter(ParquetSchema schema, List<KeyValue> keyValues, IcebergMetrics metrics) {
    this.schema = schema;
    this.keyValues = keyValues;
    this.metrics = metrics;
    this.stats = new ValueStats[schema.leaves().size()];
    this.columnBytes = new long[stats.length];
    Arrays.fill(stats, ValueStats.EMPTY);
  }

  long retainedBytes() {
    return (long) rowGroups.size() * stats.length * BYTES_PER_CHUNK
        + columnIndexes.array().length
        + offsetIndexes.array().length;
  }

  void startRowGroup(long offset, long rowCount) {
    rowGroups.add(new RowGroup(new ArrayList<>(), 0, rowCount).setFile_offset(offset));
    rows += rowCount;
  }

  /** Index offsets count from the start of their section, until the footer is written. */
  void addChunk(int leaf, EncodedChunk encoded) throws IOException {
    for (byte[] page : encoded.pages()) {
      headers.add(page);
    }
    ColumnMetaData metadata = encoded.metadata();
    ColumnChunk chunk = new ColumnChunk(0).setMeta_data(metadata);
    if (encoded.columnIndex() != null) {
      int start = columnIndexes.size();
      Util.writeColumnIndex(encoded.columnIndex(), columnIndexes);
      chunk.setColumn_index_offset(start).setColumn_index_length(seal(columnIndexes, start));
    }
    int start = offsetIndexes.size();
    Util.writeOffsetIndex(encoded.offsetIndex(), offsetIndexes);
    chunk.setOffset_index_offset(start).setOffset_index_length(seal(offsetIndexes, start));
    if (encoded.bloomFilter() != null) {
      bloomFilters.add(new PendingFilter(metadata, encoded.bloomFilter()));
    }
    RowGroup group = rowGroups.get(rowGroups.size() - 1);
    group.addToColumns(chunk);
    group.setTotal_byte_size(group.getTotal_byte_size() + metadata.getTotal_uncompressed_size());
    group.setTotal_compressed_size(
        group.getTotal_compressed_size() + metadata.getTotal_compressed_size());
    stats[leaf] = stats[leaf].plus(encoded.stats(), schema.leaves().get(leaf));
    columnBytes[leaf] += metadata.getTotal_compressed_size();
  }

  /** Writes the last row group's filters right after it, so that they need not wait in memory. */
  void writeBloomFilters(FileOutput output) throws IOException {
    for (PendingFilter filter : bloomFilters) {
      ByteSink bytes = new ByteSink();
      Util.writeBloomFilterHeader(
          new BloomFilterHeader(
              filter.bits().length,
              BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
              BloomFilterHash.XXHASH(new XxHash()),
              BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
          bytes);
      bytes.write(filter.bits(), 0, filter.bits().length);
      filter
          .chunk()
          .setBloom_filter_offset(output.position())
          .setBloom_filter_length(seal(bytes, 0));
      output.writeOwned(bytes.toByteArray());
    }
    bloomFilters.clear();
  }

  WrittenFile writeTo(FileOutput output) throws IOException {
    placeIndexes(output.position());
    ByteSink tail = output.tail();
    tail.write(columnIndexes);
    tail.write(offsetIndexes);
    List<KeyValue> entries = new ArrayList<>(keyValues);
    entries.add(checksums.entry());
    entries.add(headers.entry());
    byte[] footer =
        FooterChecksum.serialize(
            new FileMetaData(1, schema.elements(), rows, rowGroups)
                .setKey_value_metadata(entries)
                .setCreated_by(CREATED_BY)
                .setColumn_orders(
                    Collections.nCopies(
                        stats.length, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))));
    tail.write(footer, 0, footer.length);
    tail.writeInt(footer.length);
    tail.write(FileOutput.MAGIC, 0, FileOutput.MAGIC.length);
    return new WrittenFile(
        output.position(),
        metrics.of(rows, stats, columnBytes),
        rowGroups.stream().map(RowGroup::getFile_offset).toList(),
        null);
  }

  /** Records the checksum of the index that ends a sink, and returns its length. */
  private int seal(ByteSink sink, int start) {
    checksums.add(sink.array(), start, sink.size() - start);
    return sink.size() - start;
  }

  private void placeIndexes(long offset) {
    for (RowGroup group : rowGroups) {
      for (ColumnChunk chunk : group.getColumns()) {
        if (chunk.isSetColumn_index_offset()) {
          chunk.setColumn_index_offset(offset + chunk.getColumn_index_offset());
        }
        chunk.setOffset_index_offset(
            offset + columnIndexes.size() + chunk.getOffset_index_offset());
      }
    }
  }
}
