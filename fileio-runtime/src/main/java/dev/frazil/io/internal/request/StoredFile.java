package dev.frazil.io.internal.request;

import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** A file in a back end, which is touched only when a method is called. */
public record StoredFile(String location, Supplier<FileIO> io, Function<FileIO, InputFile> opener) {
  public InputFile open() {
    return opener.apply(io.get());
  }

  /** Asks the store, whatever length the file was opened with. */
  long actualLength() {
    return io.get().newInputFile(location).getLength();
  }
}
