package dev.frazil.io;

import dev.frazil.io.internal.storage.LocalFiles;
import dev.frazil.io.internal.storage.LocalInputFile;
import dev.frazil.io.internal.storage.LocalOutputFile;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.SerializableMap;
import org.jspecify.annotations.Nullable;

/**
 * A FileIO for the local disk that needs no Hadoop. It takes {@code file:} locations and plain
 * paths, and like Hadoop it reads them as text: {@code %20} is three characters of a name.
 */
public final class LocalFileIO implements DelegateFileIO {
  private static final long serialVersionUID = 1L;

  private SerializableMap<String, String> properties = SerializableMap.copyOf(Map.of());

  @Override
  public void initialize(Map<String, String> newProperties) {
    this.properties = SerializableMap.copyOf(newProperties);
  }

  @Override
  public Map<String, String> properties() {
    return properties.immutableMap();
  }

  @Override
  public InputFile newInputFile(String location) {
    return new LocalInputFile(location, -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new LocalInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new LocalOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    LocalFiles.delete(location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    int failures = 0;
    @Nullable UncheckedIOException last = null;
    for (String location : locations) {
      try {
        deleteFile(location);
      } catch (UncheckedIOException e) {
        failures++;
        last = e;
      }
    }
    if (last != null) {
      BulkDeletionFailureException failure = new BulkDeletionFailureException(failures);
      failure.addSuppressed(last);
      throw failure;
    }
  }

  /** Lists the files below a folder, with locations that start as the given one does. */
  @Override
  public Iterable<FileInfo> listPrefix(String folder) {
    return () -> LocalFiles.list(folder).iterator();
  }

  @Override
  public void deletePrefix(String folder) {
    LocalFiles.deleteTree(folder);
  }
}
