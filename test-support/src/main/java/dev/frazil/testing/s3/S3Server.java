package dev.frazil.testing.s3;

import dev.frazil.testing.proxy.FaultProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/**
 * MinIO on a loopback port, started once per JVM and ended with it. The program is the one named by
 * the environment variable {@code FRAZIL_MINIO}, or else {@code minio} on the PATH. Tests that use
 * it carry {@code @Tag("services")}, and need iceberg-aws and iceberg-aws-bundle.
 */
public final class S3Server {
  public static final String ACCESS_KEY = "frazil-test";
  public static final String SECRET_KEY = "frazil-test-secret";
  static final String REGION = "us-east-1";

  // The shell's input ends when this JVM does, however it dies, so no server is left behind.
  private static final String SUPERVISOR =
      """
      command -v "$1" > /dev/null || { echo "No such program: $1"; exit 1; }
      "$1" server "$2/data" --address "$3" --certs-dir "$2/certs" --quiet < /dev/null &
      server=$!
      read -r _
      kill -9 "$server"
      wait "$server"
      rm -rf "$2"
      """;

  private static @Nullable S3Server shared;

  private final URI endpoint;
  private final Process supervisor;
  private final SignedRequests admin;

  private S3Server(URI endpoint, Process supervisor) {
    this.endpoint = endpoint;
    this.supervisor = supervisor;
    this.admin = new SignedRequests(endpoint);
  }

  public static synchronized S3Server shared() {
    if (shared == null) {
      try {
        shared = start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  public URI endpoint() {
    return endpoint;
  }

  /** Creates an empty bucket and returns its location, {@code s3://NAME}. */
  public String newBucket() {
    String name = "bucket-" + UUID.randomUUID();
    admin.send("s3", "PUT", "/" + name, "");
    return "s3://" + name;
  }

  public FaultProxy newProxy() {
    return FaultProxy.start(endpoint);
  }

  /** Returns a new, changeable map of the properties that point Iceberg's S3FileIO here. */
  public Map<String, String> properties() {
    return properties(endpoint);
  }

  /** Returns the same properties, for requests that go through the proxy. */
  public Map<String, String> properties(FaultProxy proxy) {
    return properties(proxy.endpoint());
  }

  /** Returns the properties that say where the storage is, with no FileIO and no credentials. */
  public static Map<String, String> addressProperties(URI endpoint) {
    Map<String, String> properties = new HashMap<>();
    properties.put("s3.endpoint", endpoint.toString());
    properties.put("s3.path-style-access", "true");
    properties.put("client.region", REGION);
    return properties;
  }

  SignedRequests admin() {
    return admin;
  }

  private static Map<String, String> properties(URI endpoint) {
    Map<String, String> properties = addressProperties(endpoint);
    properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    properties.put("s3.access-key-id", ACCESS_KEY);
    properties.put("s3.secret-access-key", SECRET_KEY);
    return properties;
  }

  private static S3Server start() throws IOException {
    Path folder = Files.createTempDirectory("frazil-s3-");
    Path log = folder.resolve("server.log");
    String address = "127.0.0.1:" + freePort();
    String program = System.getenv().getOrDefault("FRAZIL_MINIO", "minio");
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", SUPERVISOR, "sh", program, folder.toString(), address)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                ACCESS_KEY,
                "MINIO_ROOT_PASSWORD",
                SECRET_KEY,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off",
                "MINIO_CALLHOME_ENABLE",
                "off",
                "MINIO_SCANNER_SPEED",
                "slowest",
                // The proxy would hide the close of an idle connection, and clients would see a cut
                // one.
                "MINIO_IDLE_TIMEOUT",
                "1h",
                "MINIO_CI_CD",
                "on"));
    S3Server server = new S3Server(URI.create("http://" + address), builder.start());
    Awaitility.await("MinIO, which logs to " + log)
        .atMost(Duration.ofSeconds(60))
        .until(() -> !server.supervisor.isAlive() || server.answers());
    if (!server.supervisor.isAlive()) {
      throw new IllegalStateException(
          "Cannot start MinIO. Put it on the PATH or name it in FRAZIL_MINIO. "
              + Files.readString(log));
    }
    return server;
  }

  private boolean answers() {
    try {
      admin.send("s3", "GET", "/", "");
      return true;
    } catch (UncheckedIOException notYet) {
      return false;
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
