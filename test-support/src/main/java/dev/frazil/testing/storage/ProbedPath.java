package dev.frazil.testing.storage;

import dev.frazil.testing.storage.StorageProbe.Work;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/** A location on local disk, and the probe, if there is one, that sees the calls to it. */
record ProbedPath(String location, @Nullable StorageProbe probe) {
  Path file() {
    return Path.of(location.replaceFirst("^file:(//)?", ""));
  }

  <T> T call(Operation operation, long bytes, Work<T> work) throws IOException {
    try {
      return probe == null ? work.run() : probe.observe(operation, location, bytes, work);
    } catch (NoSuchFileException e) {
      throw new NotFoundException(e, "Location does not exist: %s", location);
    }
  }

  <T> T callUnchecked(Operation operation, Work<T> work) {
    try {
      return call(operation, 0, work);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  <T> T opened(T stream) {
    if (probe != null) {
      probe.opened(stream, location);
    }
    return stream;
  }

  void closed(Object stream) {
    if (probe != null) {
      probe.closed(stream);
    }
  }
}
