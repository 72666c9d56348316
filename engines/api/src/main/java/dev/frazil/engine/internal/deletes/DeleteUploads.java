package dev.frazil.engine.internal.deletes;

import dev.frazil.engine.internal.write.FileLocations;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;

/** Names a delete file for each data file, and stores a bounded number of them side by side. */
final class DeleteUploads {
  private static final int MAX_UNDER_WAY = 64;

  /** Encodes one file, and completes its description once it is stored. */
  interface Encoder {
    CompletableFuture<DeleteFile> start(
        FileRows rows, String location, FileMetadata.Builder description) throws IOException;
  }

  private DeleteUploads() {}

  static List<DeleteFile> store(
      Table table, FileFormat format, List<FileRows> deletes, Encoder encoder) throws IOException {
    FileLocations locations = new FileLocations(table, 0, 0, UUID.randomUUID() + "-deletes");
    List<DeleteFile> stored = new ArrayList<>();
    Deque<CompletableFuture<DeleteFile>> underWay = new ArrayDeque<>();
    for (FileRows rows : deletes) {
      if (underWay.size() >= MAX_UNDER_WAY) {
        stored.add(await(underWay.removeFirst()));
      }
      PartitionSpec spec =
          Objects.requireNonNull(
              table.specs().get(rows.specId()),
              () -> "Table %s has no partition spec %d".formatted(table.name(), rows.specId()));
      String location = locations.next(format, spec, rows.partition());
      underWay.add(
          encoder.start(
              rows,
              location,
              FileMetadata.deleteFileBuilder(spec)
                  .ofPositionDeletes()
                  .withPath(location)
                  .withFormat(format)
                  .withPartition(rows.partition())
                  .withReferencedDataFile(rows.location())));
    }
    while (!underWay.isEmpty()) {
      stored.add(await(underWay.removeFirst()));
    }
    return stored;
  }

  private static DeleteFile await(CompletableFuture<DeleteFile> file) throws IOException {
    try {
      return file.get();
    } catch (ExecutionException e) {
      throw new IOException("a file was not stored: " + e.getCause(), e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while its files were being stored");
    }
  }
}
