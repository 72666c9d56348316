package dev.frazil.e2e.child;

import java.io.File;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Local files, for callers on the runtime's io threads only. */
public final class RoutedOnlyFileIO implements FileIO {
  private static final long serialVersionUID = 1L;

  @Override
  public InputFile newInputFile(String location) {
    return Files.localInput(routed(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return Files.localOutput(routed(location));
  }

  @Override
  public void deleteFile(String location) {
    if (!new File(routed(location)).delete()) {
      throw new IllegalStateException("Cannot delete " + location);
    }
  }

  private static String routed(String location) {
    String thread = Thread.currentThread().getName();
    if (!thread.startsWith("frazil-io-")) {
      throw new IllegalStateException("Thread %s asked for %s".formatted(thread, location));
    }
    return location.replaceFirst("^file:/+", "/");
  }
}
