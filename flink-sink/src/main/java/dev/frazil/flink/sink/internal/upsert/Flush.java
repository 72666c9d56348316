package dev.frazil.flink.sink.internal.upsert;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What one writer tells the committer about its changes between two barriers.
 *
 * @param writer new for each start of a writer
 * @param basis what the writer's index reflected, besides its own earlier flushes; null if it had
 *     none, and so knew only the rows of this flush
 * @param dataFiles the locations of the files that it wrote
 * @param replaced by data file, the rows that a later change of their key has replaced or deleted.
 *     Some may be gone already, but all are right to delete.
 */
record Flush(
    UUID writer,
    @Nullable Basis basis,
    List<String> dataFiles,
    Map<String, RoaringBitmap> replaced) {}
