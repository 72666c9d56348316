package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.WriteContext;
import dev.frazil.vectorized.internal.write.column.Leaf;
import dev.frazil.vectorized.internal.write.column.PageOptions;
import dev.frazil.vectorized.internal.write.encoding.BloomFilter;
import java.util.Locale;
import java.util.OptionalInt;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.CompressionCodec;

/**
 * A table's {@code write.parquet.*} properties. An invalid value is an IllegalArgumentException,
 * and one that this writer cannot honour an UnsupportedOperationException.
 */
final class ParquetOptions {
  private static final String DICTIONARY_ENABLED = "parquet.enable.dictionary";
  private static final int MAX_PAGE_BYTES = 1 << 30;

  private final WriteProperties properties;
  private final PageOptions pages;
  private final OptionalInt compressionLevel;
  private final RowGroups rowGroups;

  /** When a row group ends, and after how many rows its size is looked at. */
  record RowGroups(long bytes, boolean uncompressed, int minRowsPerCheck, int maxRowsPerCheck) {}

  ParquetOptions(WriteContext context) {
    this.properties = new WriteProperties(context.properties(), context.content());
    this.pages =
        new PageOptions(
            size(
                TableProperties.PARQUET_PAGE_SIZE_BYTES,
                TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT),
            size(
                TableProperties.PARQUET_PAGE_ROW_LIMIT,
                TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT),
            size(
                TableProperties.PARQUET_DICT_SIZE_BYTES,
                TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT),
            parseVersion2(),
            parseCodec());
    this.compressionLevel = parseLevel();
    this.rowGroups = parseRowGroups();
    if (properties.flag(TableProperties.PARQUET_SHRED_VARIANTS, false)
        && TypeUtil.find(context.schema(), Type::isVariantType) != null) {
      throw new UnsupportedOperationException(
          "it does not shred variants, which %s asks for"
              .formatted(TableProperties.PARQUET_SHRED_VARIANTS));
    }
  }

  PageOptions pages() {
    return pages;
  }

  OptionalInt compressionLevel() {
    return compressionLevel;
  }

  RowGroups rowGroups() {
    return rowGroups;
  }

  Leaf.Options forColumn(String name, Type type) {
    boolean bloomFilter =
        properties.flag(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + name, false)
            && !(type instanceof Types.BooleanType);
    return new Leaf.Options(
        properties.flag(
            TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + name,
            properties.flag(DICTIONARY_ENABLED, true)),
        properties.flag(TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX + name, true),
        bloomFilter ? parseBloomFilter(name) : null);
  }

  private int size(String key, int defaultValue) {
    return (int) Math.min(MAX_PAGE_BYTES, properties.positive(key, defaultValue));
  }

  private boolean parseVersion2() {
    String key = TableProperties.PARQUET_PAGE_VERSION;
    return switch (properties.text(key, "v1").toLowerCase(Locale.ROOT)) {
      case "v1", "parquet_1_0" -> false;
      case "v2", "parquet_2_0" -> true;
      default -> throw properties.invalid(key, "v1 or v2");
    };
  }

  private CompressionCodec parseCodec() {
    String key = TableProperties.PARQUET_COMPRESSION;
    String name = properties.text(key, TableProperties.PARQUET_COMPRESSION_DEFAULT);
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "zstd" -> CompressionCodec.ZSTD;
      case "snappy" -> CompressionCodec.SNAPPY;
      case "gzip" -> CompressionCodec.GZIP;
      // Parquet has deprecated the framed LZ4, on which readers disagree.
      case "lz4", "lz4_raw" -> CompressionCodec.LZ4_RAW;
      case "uncompressed", "none" -> CompressionCodec.UNCOMPRESSED;
      case "brotli", "lzo" ->
          throw new UnsupportedOperationException(
              "it has no %s codec, which %s asks for".formatted(name, key));
      default -> throw properties.invalid(key, "zstd, snappy, gzip, lz4 or uncompressed");
    };
  }

  /** As in Iceberg, a codec that has no levels ignores the property. */
  private OptionalInt parseLevel() {
    String key = TableProperties.PARQUET_COMPRESSION_LEVEL;
    if (!properties.has(key)) {
      return OptionalInt.empty();
    }
    return switch (pages.codec()) {
      case ZSTD -> OptionalInt.of((int) properties.number(key, -131_072, 22));
      case GZIP -> OptionalInt.of(parseGzipLevel(key));
      default -> OptionalInt.empty();
    };
  }

  /** Iceberg's own writer takes Hadoop's names for gzip's levels, so tables may hold them. */
  private int parseGzipLevel(String key) {
    return switch (properties.text(key, "").toUpperCase(Locale.ROOT)) {
      case "NO_COMPRESSION" -> 0;
      case "BEST_SPEED" -> 1;
      case "TWO" -> 2;
      case "THREE" -> 3;
      case "FOUR" -> 4;
      case "FIVE" -> 5;
      case "SIX", "DEFAULT_COMPRESSION" -> 6;
      case "SEVEN" -> 7;
      case "EIGHT" -> 8;
      case "BEST_COMPRESSION" -> 9;
      default -> (int) properties.number(key, -1, 9);
    };
  }

  private RowGroups parseRowGroups() {
    String minKey = TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT;
    String maxKey = TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT;
    int min = size(minKey, TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT_DEFAULT);
    int max = size(maxKey, TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT_DEFAULT);
    return new RowGroups(
        properties.positive(
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT),
        properties.flag(TableProperties.PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED, false),
        Math.min(min, max),
        max);
  }

  private BloomFilter.Sizing parseBloomFilter(String column) {
    int maxBytes =
        size(
            TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES,
            TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT);
    double share =
        properties.share(
            TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + column,
            TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT);
    String distinctKey = TableProperties.PARQUET_BLOOM_FILTER_COLUMN_NDV_PREFIX + column;
    if (properties.has(distinctKey)) {
      int bytes = BloomFilter.Sizing.bytesFor(properties.positive(distinctKey, 1), share);
      return new BloomFilter.Sizing(Math.min(bytes, maxBytes), share, false);
    }
    return new BloomFilter.Sizing(
        maxBytes,
        share,
        properties.flag(TableProperties.PARQUET_BLOOM_FILTER_ADAPTIVE_ENABLED, false));
  }
}
