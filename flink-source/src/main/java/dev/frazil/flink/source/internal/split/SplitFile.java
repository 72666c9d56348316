package dev.frazil.flink.source.internal.split;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a reader needs to know of a data or delete file. Iceberg's own forms hold statistics that
 * would swell the state, and its JSON loses the sequence number.
 */
public record SplitFile(
    FileContent content,
    String location,
    FileFormat format,
    int specId,
    long recordCount,
    long sizeBytes,
    @Nullable ByteBuffer keyMetadata,
    @Nullable Long dataSequenceNumber,
    @Nullable Long firstRowId,
    List<Integer> equalityFieldIds,
    @Nullable String referencedDataFile,
    @Nullable Long contentOffset,
    @Nullable Long contentSizeBytes) {

  static SplitFile of(ContentFile<?> file) {
    DeleteFile deletes = file instanceof DeleteFile deleteFile ? deleteFile : null;
    return new SplitFile(
        file.content(),
        file.location(),
        file.format(),
        file.specId(),
        file.recordCount(),
        file.fileSizeInBytes(),
        file.keyMetadata(),
        file.dataSequenceNumber(),
        file.firstRowId(),
        List.copyOf(Objects.requireNonNullElse(file.equalityFieldIds(), List.of())),
        deletes == null ? null : ContentFileUtil.referencedDataFileLocation(deletes),
        deletes == null ? null : deletes.contentOffset(),
        deletes == null ? null : deletes.contentSizeInBytes());
  }
}
