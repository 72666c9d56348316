package dev.frazil.vectorized.internal.write.column;

import org.apache.parquet.format.CompressionCodec;

/** The limits and the form of pages. Sizes are those of PLAIN values before compression. */
public record PageOptions(
    int pageBytes, int pageRows, int dictionaryBytes, boolean version2, CompressionCodec codec) {}
