package dev.frazil.io.internal.routing;

import java.util.function.Function;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A handle that touches the back end only on an io thread, and only when it must. */
final class RoutedInputFile implements InputFile {
  private final RoutedFileIO owner;
  private final String location;
  private final Function<FileIO, InputFile> opener;
  private volatile long knownLength;

  RoutedInputFile(
      RoutedFileIO owner, String location, long length, Function<FileIO, InputFile> opener) {
    this.owner = owner;
    this.location = location;
    // Old manifests give 0 for a length that they don't know.
    this.knownLength = length > 0 ? length : -1;
    this.opener = opener;
  }

  RoutedFileIO owner() {
    return owner;
  }

  InputFile backendFile() {
    return opener.apply(owner.backend());
  }

  /** Returns the length if that takes no request, else -1. */
  long knownLength() {
    return knownLength;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public long getLength() {
    if (knownLength < 0) {
      knownLength = owner.requests().request("read", location, () -> backendFile().getLength());
    }
    return knownLength;
  }

  @Override
  public boolean exists() {
    return owner.requests().request("look for", location, () -> backendFile().exists());
  }

  @Override
  public SeekableInputStream newStream() {
    return new RoutedInputStream(this);
  }

  @Override
  public String toString() {
    return location;
  }
}
