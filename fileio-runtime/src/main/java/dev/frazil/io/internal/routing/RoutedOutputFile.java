package dev.frazil.io.internal.routing;

import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A handle whose streams write on the io threads. */
record RoutedOutputFile(RoutedFileIO owner, String location) implements OutputFile {
  @Override
  public PositionOutputStream create() {
    return RoutedOutputStream.open(owner, location, false);
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return RoutedOutputStream.open(owner, location, true);
  }

  @Override
  public InputFile toInputFile() {
    return owner.newInputFile(location);
  }

  @Override
  public String toString() {
    return location;
  }
}
