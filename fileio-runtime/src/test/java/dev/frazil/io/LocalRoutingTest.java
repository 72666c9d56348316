package dev.frazil.io;

import java.nio.file.Path;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.io.TempDir;

class LocalRoutingTest extends RoutingContract {
  @TempDir Path root;

  @Override
  FileIO newBackend() {
    return new LocalFileIO();
  }

  @Override
  String root() {
    return "file:" + root;
  }
}
