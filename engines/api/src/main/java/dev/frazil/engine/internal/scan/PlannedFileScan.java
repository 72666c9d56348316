package dev.frazil.engine.internal.scan;

import dev.frazil.engine.FileScan;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** The values of a {@link FileScan}. */
public record PlannedFileScan(
    ContentFile<?> file,
    long startByte,
    long lengthBytes,
    long startPosition,
    Schema projection,
    Expression filter,
    Map<Integer, @Nullable Object> constants,
    @Nullable NameMapping nameMapping)
    implements FileScan {}
