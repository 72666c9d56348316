package dev.frazil.flink.source.internal.split;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A {@link SplitFile} behind Iceberg's interfaces, whose builders take no sequence number. */
abstract class RestoredFile<F> implements ContentFile<F> {
  final SplitFile file;
  private final StructLike partition;

  private RestoredFile(SplitFile file, StructLike partition) {
    this.file = file;
    this.partition = partition;
  }

  @Override
  public FileContent content() {
    return file.content();
  }

  @Override
  public String location() {
    return file.location();
  }

  @Override
  public CharSequence path() {
    return file.location();
  }

  @Override
  public FileFormat format() {
    return file.format();
  }

  @Override
  public int specId() {
    return file.specId();
  }

  @Override
  public StructLike partition() {
    return partition;
  }

  @Override
  public long recordCount() {
    return file.recordCount();
  }

  @Override
  public long fileSizeInBytes() {
    return file.sizeBytes();
  }

  @Override
  public @Nullable ByteBuffer keyMetadata() {
    return file.keyMetadata();
  }

  @Override
  public @Nullable Long dataSequenceNumber() {
    return file.dataSequenceNumber();
  }

  @Override
  public @Nullable Long firstRowId() {
    return file.firstRowId();
  }

  @Override
  public List<Integer> equalityFieldIds() {
    return file.equalityFieldIds();
  }

  @Override
  public @Nullable Long pos() {
    return null;
  }

  @Override
  public @Nullable List<Long> splitOffsets() {
    return null;
  }

  @Override
  public Map<Integer, Long> columnSizes() {
    return Map.of();
  }

  @Override
  public Map<Integer, Long> valueCounts() {
    return Map.of();
  }

  @Override
  public Map<Integer, Long> nullValueCounts() {
    return Map.of();
  }

  @Override
  public Map<Integer, Long> nanValueCounts() {
    return Map.of();
  }

  @Override
  public Map<Integer, ByteBuffer> lowerBounds() {
    return Map.of();
  }

  @Override
  public Map<Integer, ByteBuffer> upperBounds() {
    return Map.of();
  }

  @Override
  public F copyWithoutStats() {
    return copy();
  }

  static final class Data extends RestoredFile<DataFile> implements DataFile {
    Data(SplitFile file, StructLike partition) {
      super(file, partition);
    }

    @Override
    public DataFile copy() {
      return this;
    }
  }

  /** Has the partition of the data file that it applies to, since readers never need its own. */
  static final class Deletes extends RestoredFile<DeleteFile> implements DeleteFile {
    Deletes(SplitFile file, StructLike partition) {
      super(file, partition);
    }

    @Override
    public DeleteFile copy() {
      return this;
    }

    @Override
    public @Nullable String referencedDataFile() {
      return file.referencedDataFile();
    }

    @Override
    public @Nullable Long contentOffset() {
      return file.contentOffset();
    }

    @Override
    public @Nullable Long contentSizeInBytes() {
      return file.contentSizeBytes();
    }
  }
}
