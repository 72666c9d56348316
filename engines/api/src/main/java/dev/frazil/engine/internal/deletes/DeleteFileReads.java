package dev.frazil.engine.internal.deletes;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.Closer;
import dev.frazil.engine.internal.Reasons;
import dev.frazil.engine.internal.scan.PlannedFileScan;
import dev.frazil.io.ByteRange;
import dev.frazil.io.FileRead;
import dev.frazil.io.PendingRead;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Fetches delete files, a bounded number of them ahead of need. Errors name the delete file. */
public final class DeleteFileReads implements Closeable {
  private static final int MAX_FILES_AHEAD = 64;
  private static final long MAX_BYTES_AHEAD = 16L << 20;
  private static final int MAX_BATCH_ROWS = 2048;
  private static final Schema POSITIONS =
      new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
  private static final NameMapping POSITIONS_MAPPING = MappingUtil.create(POSITIONS);

  private final Function<FileScan, BatchReader> engines;
  private final ScanContext storage;
  private final EqualityFields equalityFields;
  private final @Nullable NameMapping nameMapping;
  private final Map<String, BatchReader> readersAhead = new HashMap<>();
  private final Map<String, VectorRead> vectorsAhead = new HashMap<>();
  private long bytesAhead;

  private record VectorRead(FileRead file, PendingRead bytes) implements Closeable {
    @Override
    public void close() {
      file.close();
    }
  }

  public DeleteFileReads(
      Function<FileScan, BatchReader> engines,
      ScanContext storage,
      EqualityFields equalityFields,
      @Nullable NameMapping nameMapping) {
    this.engines = engines;
    this.storage = storage;
    this.equalityFields = equalityFields;
    this.nameMapping = nameMapping;
  }

  /** Returns what tells deletes apart: one Puffin file holds many deletion vectors. */
  static String identity(DeleteFile file) {
    return ContentFileUtil.isDV(file)
        ? file.location() + "#" + file.contentOffset()
        : file.location();
  }

  /** Starts to fetch a file, which must then be read, and returns false if there is no room. */
  boolean fetchAhead(DeleteFile file) {
    String identity = identity(file);
    if (readersAhead.containsKey(identity) || vectorsAhead.containsKey(identity)) {
      return true;
    }
    if (readersAhead.size() + vectorsAhead.size() >= MAX_FILES_AHEAD
        || bytesAhead >= MAX_BYTES_AHEAD) {
      return false;
    }
    if (!ContentFileUtil.isDV(file)) {
      readersAhead.put(identity, openRows(file));
    } else if (file.keyMetadata() == null) {
      vectorsAhead.put(identity, openVector(file));
    } else {
      return true;
    }
    bytesAhead += sizeBytes(file);
    return true;
  }

  void prefetch() {
    readersAhead.values().forEach(BatchReader::prefetch);
  }

  Schema projection(DeleteFile file) {
    return file.content() == FileContent.POSITION_DELETES
        ? POSITIONS
        : equalityFields.projection(EqualityFields.idsOf(List.of(file)));
  }

  void forEachBatch(DeleteFile file, Consumer<Batch> consumer) throws IOException {
    BatchReader ahead = take(readersAhead, file);
    try (BatchReader reader = ahead != null ? ahead : openRows(file)) {
      int rows = (int) Math.max(16, Math.min(MAX_BATCH_ROWS, file.recordCount()));
      Batch batch = new Batch(projection(file), rows);
      while (reader.next(batch)) {
        consumer.accept(batch);
      }
    } catch (IOException | RuntimeException e) {
      throw failure(file, e);
    }
  }

  void withVectorBytes(DeleteFile file, Consumer<byte[]> consumer) throws IOException {
    try {
      consumer.accept(file.keyMetadata() == null ? plainVector(file) : encryptedVector(file));
    } catch (IOException | RuntimeException e) {
      throw failure(file, e);
    }
  }

  /** Cancels what is being fetched. Further files may be read afterwards. */
  @Override
  public void close() throws IOException {
    List<Closeable> open = new ArrayList<>(readersAhead.values());
    open.addAll(vectorsAhead.values());
    readersAhead.clear();
    vectorsAhead.clear();
    bytesAhead = 0;
    Closer.closeAll(open);
  }

  private <T> @Nullable T take(Map<String, T> ahead, DeleteFile file) {
    T taken = ahead.remove(identity(file));
    if (taken != null) {
      bytesAhead -= sizeBytes(file);
    }
    return taken;
  }

  private BatchReader openRows(DeleteFile file) {
    return engines.apply(
        new PlannedFileScan(
            file,
            0,
            file.fileSizeInBytes(),
            0,
            projection(file),
            Expressions.alwaysTrue(),
            Map.of(),
            file.content() == FileContent.POSITION_DELETES ? POSITIONS_MAPPING : nameMapping));
  }

  private VectorRead openVector(DeleteFile file) {
    ByteRange range = vectorRange(file);
    FileRead read = storage.scope().openRead(file.location(), file.fileSizeInBytes());
    return new VectorRead(read, read.read(range));
  }

  private byte[] plainVector(DeleteFile file) throws IOException {
    VectorRead ahead = take(vectorsAhead, file);
    try (VectorRead read = ahead != null ? ahead : openVector(file)) {
      // The fetched array is reused once the read is closed.
      return ByteBuffers.copy(read.bytes().await()).array();
    }
  }

  private byte[] encryptedVector(DeleteFile file) throws IOException {
    ByteRange range = vectorRange(file);
    byte[] bytes = new byte[range.length()];
    try (SeekableInputStream stream = storage.inputFile(file).newStream()) {
      stream.seek(range.offset());
      IOUtil.readFully(stream, bytes, 0, bytes.length);
    }
    return bytes;
  }

  private static ByteRange vectorRange(DeleteFile file) {
    Long offset = file.contentOffset();
    Long size = file.contentSizeInBytes();
    if (offset == null
        || size == null
        || size > Math.min(Integer.MAX_VALUE, file.fileSizeInBytes() - offset)) {
      throw new IllegalArgumentException(
          "The manifest puts a deletion vector of %s bytes at offset %s of %s, which has %d bytes"
              .formatted(size, offset, file.location(), file.fileSizeInBytes()));
    }
    return new ByteRange(offset, size.intValue());
  }

  private static long sizeBytes(DeleteFile file) {
    return ContentFileUtil.isDV(file) ? vectorRange(file).length() : file.fileSizeInBytes();
  }

  private static IOException failure(DeleteFile file, Exception cause) {
    return new IOException(
        "delete file %s: %s".formatted(file.location(), Reasons.of(cause, file.location())), cause);
  }
}
