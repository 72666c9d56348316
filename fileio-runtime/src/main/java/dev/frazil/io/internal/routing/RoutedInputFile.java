package dev.frazil.io.internal.routing;

import dev.frazil.io.internal.request.StoredFile;
import java.util.function.Function;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A handle that touches the back end only on an io thread, and only when it must. */
final class RoutedInputFile implements InputFile {
  private final RoutedFileIO owner;
  private final String location;
  private final StoredFile stored;
  private volatile long knownLength;

  RoutedInputFile(
      RoutedFileIO owner, String location, long length, Function<FileIO, InputFile> opener) {
    this.owner = owner;
    this.location = location;
    // Old manifests give 0 for a length that they don't know.
    this.knownLength = length > 0 ? length : -1;
    this.stored = new StoredFile(location, owner::backend, opener);
  }

  RoutedFileIO owner() {
    return owner;
  }

  StoredFile stored() {
    return stored;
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
      knownLength = owner.requests().request("read", location, () -> stored.open().getLength());
    }
    return knownLength;
  }

  @Override
  public boolean exists() {
    try {
      return owner.requests().request("look for", location, () -> stored.open().exists());
    } catch (NotFoundException e) {
      return false;
    }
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
