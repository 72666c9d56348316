package dev.frazil.io;

import static dev.frazil.io.TestFiles.load;
import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.ranges;
import static dev.frazil.io.TestFiles.readAll;
import static dev.frazil.io.TestFiles.store;
import static dev.frazil.io.TestFiles.writeAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.io.internal.storage.SchemeFileIO;
import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.proxy.Fault;
import dev.frazil.testing.proxy.FaultProxy;
import dev.frazil.testing.s3.ExpiringCredentials;
import dev.frazil.testing.s3.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("services")
@Timeout(120)
class S3FaultsTest {
  private static final byte[] CONTENT = randomBytes(1 << 20);

  /** Three parts, with the smallest part size that S3 allows. */
  private static final byte[] MULTIPART = randomBytes(12 << 20);

  private final S3Server s3 = S3Server.shared();
  private final String bucket = s3.newBucket();
  private final String location = bucket + "/data/file.bin";
  @AutoClose private final FaultProxy proxy = s3.newProxy();
  private final Map<String, String> properties = s3.properties(proxy);
  private final IoSettings.Builder settings = TestFiles.QUICK_RETRIES.toBuilder();
  @AutoClose private final S3FileIO direct = new S3FileIO();
  @AutoClose private FileIO io;
  @AutoClose private IoRuntime runtime;

  @BeforeEach
  void configure() {
    direct.initialize(s3.properties());
    properties.put("s3.retry.min-wait-ms", "1");
    properties.put("s3.retry.max-wait-ms", "5");
    properties.put("s3.multipart.part-size-bytes", Integer.toString(5 << 20));
    properties.put("s3.multipart.threshold", "1");
  }

  private IoScope newScope() {
    if (io == null) {
      runtime = IoRuntime.shared(settings.build());
      io = runtime.bind(CatalogUtil.loadFileIO(SchemeFileIO.class.getName(), properties, null));
    }
    return IoScope.open(io);
  }

  private void assertNothingStored() {
    assertThat(direct.listPrefix(bucket + "/")).isEmpty();
    assertThat(
            direct
                .client()
                .listMultipartUploads(
                    request ->
                        request.bucket(bucket.substring("s3://".length())).prefix("data/file.bin"))
                .uploads())
        .isEmpty();
  }

  @Test
  void smallFileCostsOneRequest() throws IOException {
    byte[] small = randomBytes(20_000);
    store(direct, location, small);
    try (IoScope scope = newScope()) {
      assertThat(readAll(scope, location, small.length)).isEqualTo(small);
      assertThat(proxy.requests()).hasSize(1);
      assertThat(load(io.newInputFile(location, small.length))).isEqualTo(small);
      assertThat(proxy.requests()).hasSize(2);
      assertThat(load(io.newInputFile(location))).isEqualTo(small);
      assertThat(proxy.requests()).hasSize(3);
    }
  }

  @Test
  void smallFileOfAUniqueNameCostsOneRequestAndIsRemovedByAnAbort() throws IOException {
    byte[] small = randomBytes(20_000);
    try (IoScope scope = newScope()) {
      FileWrite file = scope.openUniqueWrite(location);
      writeAll(file, small, 4000).join();
      assertThat(proxy.requests()).singleElement().matches(put -> put.is("PUT", "file.bin"));
      assertThat(load(direct.newInputFile(location))).isEqualTo(small);
      file.abort();
    }
    assertNothingStored();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oneRequestInTwentyMayFail(boolean clientRetries) throws IOException {
    if (!clientRetries) {
      properties.put("s3.retry.num-retries", "0");
    }
    proxy.injectRandomly(0.05, 7, Fault.SLOW_DOWN, Fault.CUT_CONNECTION, Fault.CUT_BODY);
    try (IoScope scope = newScope()) {
      List<CompletableFuture<Void>> closes = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        closes.add(writeAll(scope.openWrite(location + i), randomBytes(10_000 + i), 4000));
      }
      closes.forEach(CompletableFuture::join);
      for (int i = 0; i < 100; i++) {
        assertThat(readAll(scope, location + i, 10_000 + i)).isEqualTo(randomBytes(10_000 + i));
      }
    }
    assertThat(List.of(Fault.SLOW_DOWN, Fault.CUT_CONNECTION, Fault.CUT_BODY))
        .allMatch(fault -> proxy.injected(fault) > 0);
  }

  /** The requests are: HEAD, start, three parts, complete. */
  @ParameterizedTest
  @CsvSource({"2, SLOW_DOWN", "4, CUT_CONNECTION", "4, CUT_BODY", "6, SLOW_DOWN", "6, CUT_BODY"})
  void multipartUploadTooLargeToRepeatSurvivesAFault(int failing, Fault fault) throws IOException {
    AtomicInteger seen = new AtomicInteger();
    proxy.inject(request -> seen.incrementAndGet() == failing ? fault : Fault.NONE);
    settings.writerBudgetBytes(2 << 20);
    try (IoScope scope = newScope()) {
      writeAll(scope.openWrite(location), MULTIPART, 1 << 20).join();
    }
    assertThat(proxy.injected(fault)).isEqualTo(1);
    assertThat(Arrays.mismatch(load(direct.newInputFile(location)), MULTIPART)).isEqualTo(-1);
  }

  @Test
  void abortLeavesNoObjectAndNoMultipartUpload() throws IOException {
    try (IoScope scope = newScope()) {
      FileWrite file = scope.openWrite(location);
      file.write(ByteBuffer.wrap(MULTIPART)).join();
      assertThat(proxy.requests("POST", "file.bin")).hasSize(1);
      file.abort();
    }
    assertNothingStored();
  }

  @Test
  void failedPartsLeaveNoObjectAndNoMultipartUpload() {
    proxy.inject(request -> request.method().equals("PUT") ? Fault.CUT_CONNECTION : Fault.NONE);
    properties.put("s3.retry.num-retries", "0");
    settings.retries(1);
    try (IoScope scope = newScope()) {
      assertThatThrownBy(() -> writeAll(scope.openWrite(location), MULTIPART, 1 << 20).join())
          .hasMessageContaining(location);
    }
    assertNothingStored();
  }

  @Test
  void brokenBodyIsResumedWhereItBroke() throws IOException {
    store(direct, location, CONTENT);
    AtomicInteger seen = new AtomicInteger();
    proxy.inject(request -> seen.incrementAndGet() <= 6 ? Fault.CUT_BODY : Fault.NONE);
    try (IoScope scope = newScope()) {
      assertThat(readAll(scope, location, CONTENT.length)).isEqualTo(CONTENT);
    }
    // Five of the cut replies each brought half of what was left.
    assertThat(proxy.requests())
        .hasSize(7)
        .last()
        .extracting(request -> request.header("range"))
        .isEqualTo("bytes=%d-".formatted(CONTENT.length - CONTENT.length / 32));
  }

  @Test
  void streamSurvivesEveryThirdReplyBeingCut() throws IOException {
    store(direct, location, MULTIPART);
    proxy.injectEvery(3, Fault.CUT_BODY, request -> true);
    try (IoScope scope = newScope()) {
      assertThat(
              Arrays.mismatch(
                  load(scope.fileIO().newInputFile(location, MULTIPART.length)), MULTIPART))
          .isEqualTo(-1);
    }
    assertThat(proxy.injected(Fault.CUT_BODY)).isPositive();
  }

  @Test
  void readFailsAndNamesTheFileIfEveryReplyIsCut() throws IOException {
    store(direct, location, CONTENT);
    proxy.inject(request -> Fault.CUT_BODY);
    properties.put("s3.retry.num-retries", "0");
    try (IoScope scope = newScope()) {
      assertThatThrownBy(() -> readAll(scope, location, CONTENT.length))
          .hasMessageContainingAll(location, "9 tries");
      assertThatThrownBy(() -> load(io.newInputFile(location))).hasMessageContaining(location);
    }
  }

  @Test
  void deniedAccessFailsAtOnce() {
    proxy.inject(request -> Fault.ACCESS_DENIED);
    try (IoScope scope = newScope()) {
      assertThatThrownBy(() -> readAll(scope, location, 10))
          .isInstanceOf(AccessDeniedException.class)
          .hasMessageContaining(location);
      assertThat(proxy.requests()).hasSize(1);
      assertThatThrownBy(() -> writeAll(scope.openWrite(location), CONTENT, 1 << 20).join())
          .hasMessageContainingAll(location, "access denied");
      assertThat(proxy.requests()).hasSize(2);
    }
  }

  @Test
  void cancelledReadsAndIdleStreamsLeaveASmallPoolFree() throws IOException {
    store(direct, location, CONTENT);
    properties.put("http-client.apache.max-connections", "4");
    properties.put("http-client.apache.connection-acquisition-timeout-ms", "10000");
    settings.requestBytes(64 << 10).retries(0);
    List<InputStream> idle = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      try (IoScope scope = newScope()) {
        scope
            .openRead(location, CONTENT.length)
            .read(ranges(16, 64 << 10, 64 << 10))
            .get(0)
            .await();
      }
      idle.add(io.newInputFile(location).newStream());
      assertThat(idle.get(i).read()).isEqualTo(CONTENT[0] & 0xFF);
    }
    await().until(() -> proxy.inFlight() == 0);
  }

  @Test
  void vendedCredentialsAreRefreshedBehindTheRuntime(@TempDir Path folder) throws IOException {
    ExpiringCredentials credentials =
        ExpiringCredentials.enforcedBy(proxy, s3, Duration.ofSeconds(2));
    Map<String, String> backend = s3.properties();
    backend.put("warehouse", bucket);
    runtime = IoRuntime.shared(settings.build());
    try (RestCatalogServer server =
        RestCatalogServer.start(folder, backend).vendCredentials(credentials)) {
      Map<String, String> client = server.properties();
      client.putAll(S3Server.addressProperties(proxy.endpoint()));
      try (RESTCatalog catalog = (RESTCatalog) BoundCatalogs.load("c", client, null, runtime)) {
        Table table = TestTables.create(catalog);
        Instant firstExpired = Instant.now().plusSeconds(3);
        AtomicInteger commits = new AtomicInteger();
        await()
            .atMost(Duration.ofSeconds(60))
            .until(
                () -> {
                  boolean last = Instant.now().isAfter(firstExpired);
                  TestTables.append(table);
                  commits.incrementAndGet();
                  return last;
                });

        assertThat(TestTables.countFiles(table)).isEqualTo(commits.get());
        assertThat(
                proxy.requests().stream()
                    .map(request -> request.header("x-amz-security-token"))
                    .distinct())
            .hasSizeGreaterThan(1);
      }
    }
  }
}
