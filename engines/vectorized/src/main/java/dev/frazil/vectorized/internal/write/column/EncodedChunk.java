package dev.frazil.vectorized.internal.write.column;

import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.jspecify.annotations.Nullable;

/** A finished column chunk: its pages in order, and what the end of the file says of it. */
public record EncodedChunk(
    List<byte[]> pages,
    ColumnMetaData metadata,
    ValueStats stats,
    OffsetIndex offsetIndex,
    @Nullable ColumnIndex columnIndex,
    byte @Nullable [] bloomFilter) {}
