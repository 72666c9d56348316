package dev.frazil.testing.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsClusterTest {
  @Test
  void storesAFile(@TempDir Path folder) throws IOException {
    try (HdfsCluster hdfs = HdfsCluster.start(folder);
        HadoopFileIO io = new HadoopFileIO(new Configuration())) {
      try (OutputStream out = io.newOutputFile(hdfs.uri() + "/a/b").create()) {
        out.write(new byte[] {1, 2, 3});
      }
      try (InputStream in = io.newInputFile(hdfs.uri() + "/a/b").newStream()) {
        assertThat(in.readAllBytes()).containsExactly(1, 2, 3);
      }
    }
  }
}
