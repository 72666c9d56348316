package dev.frazil.engine;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.iceberg.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest says of a stored file, beyond its place in the table.
 *
 * @param splitOffsets where readers may split the file, ascending, or null if that is not known
 * @param keyMetadata what decrypts the file, or null if it is not encrypted
 */
public record WrittenFile(
    long lengthBytes,
    Metrics metrics,
    @Nullable List<Long> splitOffsets,
    @Nullable ByteBuffer keyMetadata) {}
