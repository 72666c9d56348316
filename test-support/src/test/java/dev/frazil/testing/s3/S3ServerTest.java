package dev.frazil.testing.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.proxy.Fault;
import dev.frazil.testing.proxy.FaultProxy;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("services")
class S3ServerTest {
  private final S3Server s3 = S3Server.shared();
  private final String bucket = s3.newBucket();
  private final String location = bucket + "/data/file.bin";
  private final byte[] content = new byte[1 << 20];
  @AutoClose final FaultProxy proxy = s3.newProxy();
  @AutoClose final S3FileIO io = new S3FileIO();

  @BeforeEach
  void writeFile() throws IOException {
    new Random(1).nextBytes(content);
    io.initialize(s3.properties(proxy));
    try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
      out.write(content);
    }
  }

  @Test
  void passesAndCountsRequests() throws IOException {
    assertThat(read(io)).isEqualTo(content);
    assertThat(io.listPrefix(bucket + "/"))
        .extracting(FileInfo::location)
        .containsExactly(location);
    io.deleteFiles(List.of(location));
    assertThat(io.newInputFile(location).exists()).isFalse();

    assertThat(proxy.requests())
        .extracting(request -> request.method())
        .containsExactly("PUT", "GET", "GET", "POST", "HEAD");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void faultFailsARead(Fault fault) throws IOException {
    Map<String, String> properties = s3.properties(proxy);
    properties.put("s3.retry.num-retries", "0");
    try (S3FileIO impatient = new S3FileIO()) {
      impatient.initialize(properties);
      proxy.inject(request -> fault);

      assertThatThrownBy(() -> read(impatient)).isInstanceOf(Exception.class);
      assertThat(proxy.injected(fault)).isPositive();

      proxy.inject(request -> Fault.NONE);
      assertThat(read(impatient)).isEqualTo(content);
    }
  }

  @Test
  void vendedCredentialsOutliveFixedOnes(@TempDir Path folder) throws IOException {
    ExpiringCredentials credentials =
        ExpiringCredentials.enforcedBy(proxy, s3, Duration.ofSeconds(3));
    Map<String, String> backend = s3.properties();
    backend.put("warehouse", bucket);
    try (RestCatalogServer server =
            RestCatalogServer.start(folder, backend).vendCredentials(credentials);
        RESTCatalog catalog = new RESTCatalog();
        S3FileIO fixed = new S3FileIO()) {
      Map<String, String> client = server.properties();
      client.putAll(S3Server.addressProperties(proxy.endpoint()));
      catalog.initialize("test", client);
      catalog.createNamespace(Namespace.of("db"));
      Table table =
          catalog.createTable(
              TableIdentifier.of("db", "t"),
              new Schema(Types.NestedField.required(1, "id", Types.LongType.get())));
      assertThat(read(table.io())).isEqualTo(content);
      Map<String, String> once = s3.properties(proxy);
      once.putAll(credentials.get());
      fixed.initialize(once);
      assertThat(read(fixed)).isEqualTo(content);

      await()
          .untilAsserted(
              () -> assertThatThrownBy(() -> read(fixed)).hasMessageContaining("Status Code: 400"));

      assertThat(read(table.io())).isEqualTo(content);
    }
  }

  private byte[] read(FileIO from) throws IOException {
    byte[] bytes = new byte[content.length];
    try (RangeReadable in = (RangeReadable) from.newInputFile(location, bytes.length).newStream()) {
      in.readFully(0, bytes);
    }
    return bytes;
  }
}
