package dev.frazil.io;

import static dev.frazil.io.TestFiles.load;
import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.store;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.io.internal.storage.SchemeFileIO;
import dev.frazil.testing.hdfs.HdfsCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsRoutingTest extends RoutingContract {
  @AutoClose private static HdfsCluster cluster;

  @BeforeAll
  static void startCluster(@TempDir Path folder) {
    cluster = HdfsCluster.start(folder);
  }

  @Test
  void pathWithoutASchemeFollowsTheDefaultFileSystem(@TempDir Path folder) throws IOException {
    Configuration conf = new Configuration();
    conf.set("fs.defaultFS", cluster.uri());
    String path = folder.resolve("file.bin").toString();
    try (FileIO io = CatalogUtil.loadFileIO(SchemeFileIO.class.getName(), Map.of(), conf)) {
      store(io, path, randomBytes(10));
      assertThat(load(io.newInputFile(cluster.uri() + path))).isEqualTo(randomBytes(10));
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Override
  FileIO newBackend() {
    return new HadoopFileIO(new Configuration());
  }

  @Override
  String root() {
    return cluster.uri();
  }
}
