package dev.frazil.io;

import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.io.TempDir;

class HadoopRoutingTest extends RoutingContract {
  @TempDir Path root;

  @Override
  FileIO newBackend() {
    return new HadoopFileIO(new Configuration());
  }

  @Override
  String root() {
    return "file:" + root;
  }
}
