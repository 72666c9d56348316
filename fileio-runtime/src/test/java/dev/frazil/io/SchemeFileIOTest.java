package dev.frazil.io;

import static dev.frazil.io.TestFiles.serializedCopy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.io.internal.storage.SchemeFileIO;
import dev.frazil.testing.s3.S3Server;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.aws.s3.S3InputFile;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemeFileIOTest {
  private final Configuration conf = new Configuration();

  /** Stands for a cloud connector that a Hadoop installation has. */
  public static final class AnyFileSystem extends RawLocalFileSystem {}

  @BeforeEach
  void installFileSystems() {
    for (String scheme : List.of("s3a", "gs")) {
      conf.set("fs." + scheme + ".impl", AnyFileSystem.class.getName());
      conf.setBoolean("fs." + scheme + ".impl.disable.cache", true);
    }
  }

  private InputFile open(String location, Map<String, String> properties) throws Exception {
    try (FileIO original = CatalogUtil.loadFileIO(SchemeFileIO.class.getName(), properties, conf);
        FileIO io = (FileIO) serializedCopy(original)) {
      return io.newInputFile(location);
    }
  }

  @Test
  void hadoopKeepsACloudStoreUnlessIcebergsClientIsConfigured() throws Exception {
    Map<String, String> properties =
        new HashMap<>(Map.of(SchemeFileIO.HADOOP_FIRST, "true", "client.pool.cache.keys", "ugi"));
    assertThat(open("s3a://bucket/key", properties)).isInstanceOf(HadoopInputFile.class);

    properties.putAll(S3Server.addressProperties(URI.create("http://127.0.0.1:1")));
    properties.putAll(Map.of("s3.access-key-id", "id", "s3.secret-access-key", "secret"));
    assertThat(open("s3a://bucket/key", properties)).isInstanceOf(S3InputFile.class);
  }

  @Test
  void hadoopStandsInForAMissingClientThatNobodyConfigured() throws Exception {
    assertThat(open("gs://bucket/key", Map.of())).isInstanceOf(HadoopInputFile.class);
    assertThatThrownBy(() -> open("gs://bucket/key", Map.of("gcs.project-id", "p")))
        .hasMessageContainingAll("gs://bucket/key", "iceberg-gcp-bundle");
  }

  @Test
  void unknownSchemeIsRefused() {
    assertThatThrownBy(() -> open("tape://drive/key", Map.of()))
        .hasMessageContainingAll("tape://drive/key", "io-impl");
  }
}
