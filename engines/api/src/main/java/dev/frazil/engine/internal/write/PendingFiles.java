package dev.frazil.engine.internal.write;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.BatchWriterFactory;
import dev.frazil.engine.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A writer's files from their start until they are handed on. */
final class PendingFiles implements Closeable {
  private final BatchWriterFactory factory;
  private final FileLocations locations;
  private final WriteSettings settings;
  private final DataFiles.Builder builder;
  private final List<File> files = new ArrayList<>();
  private final CompletableFuture<Void> firstFailure = new CompletableFuture<>();
  private int openCount;
  private long finishedCount;

  PendingFiles(BatchWriterFactory factory, FileLocations locations, WriteSettings settings) {
    this.factory = factory;
    this.locations = locations;
    this.settings = settings;
    this.builder = DataFiles.builder(settings.spec()).withFormat(settings.format());
  }

  /** One file. Its writer takes rows until it is finished. */
  static final class File {
    private final String location;
    private final StructLike partition;
    private final BatchWriter writer;
    private @Nullable CompletableFuture<WrittenFile> stored;

    private File(String location, StructLike partition, BatchWriter writer) {
      this.location = location;
      this.partition = partition;
      this.writer = writer;
    }

    BatchWriter writer() {
      return writer;
    }
  }

  int openCount() {
    return openCount;
  }

  long finishedCount() {
    return finishedCount;
  }

  File start(StructLike partition) throws IOException {
    String location = locations.next(settings.format(), settings.spec(), partition);
    File file = new File(location, partition, factory.create(location));
    files.add(file);
    openCount++;
    return file;
  }

  void finish(File file) throws IOException {
    file.stored = file.writer.finish();
    file.stored.exceptionally(
        failure -> {
          Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
          firstFailure.completeExceptionally(
              new IOException("file %s was not stored: %s".formatted(file.location, cause), cause));
          return null;
        });
    openCount--;
    finishedCount++;
  }

  /** Throws if a finished file is known not to have reached storage. */
  void checkStored() throws IOException {
    if (firstFailure.isDone()) {
      await(firstFailure);
    }
  }

  /** Waits for the files, which must all be finished, and hands them on. */
  List<DataFile> takeAll() throws IOException {
    CompletableFuture<Void> all = new CompletableFuture<>();
    // Only success completes it, so that a failure always comes with its file's name.
    CompletableFuture.allOf(
            files.stream().map(file -> file.stored).toArray(CompletableFuture<?>[]::new))
        .thenAccept(all::complete);
    await(CompletableFuture.anyOf(firstFailure, all));
    List<DataFile> result = new ArrayList<>(files.size());
    for (File file : files) {
      result.add(describe(file, Objects.requireNonNull(file.stored).join()));
    }
    files.clear();
    return result;
  }

  private DataFile describe(File file, WrittenFile written) {
    if (settings.spec().isPartitioned()) {
      builder.withPartition(file.partition);
    }
    return builder
        .withPath(file.location)
        .withFileSizeInBytes(written.lengthBytes())
        .withMetrics(written.metrics())
        .withSplitOffsets(written.splitOffsets())
        .withEncryptionKeyMetadata(written.keyMetadata())
        .build();
  }

  private static void await(CompletableFuture<?> future) throws IOException {
    try {
      future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while its files were being stored");
    }
  }

  @Override
  public void close() throws IOException {
    try (factory) {
      files.forEach(file -> file.writer.abort());
      files.clear();
    }
  }
}
