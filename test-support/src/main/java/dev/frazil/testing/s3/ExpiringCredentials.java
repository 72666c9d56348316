package dev.frazil.testing.s3;

import dev.frazil.testing.proxy.FaultProxy;
import dev.frazil.testing.proxy.ProxiedRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Issues S3 session credentials that last seconds. The server's own last 15 minutes at least, so it
 * is the proxy that turns them away once their time is up, along with any that it never issued.
 */
public final class ExpiringCredentials implements Supplier<Map<String, String>> {
  private final S3Server server;
  private final Duration lifetime;
  private final Map<String, Instant> expiryByToken = new ConcurrentHashMap<>();
  private Map<String, String> latest = Map.of();
  private Instant renewal = Instant.MIN;

  private ExpiringCredentials(S3Server server, Duration lifetime) {
    this.server = server;
    this.lifetime = lifetime;
  }

  public static ExpiringCredentials enforcedBy(
      FaultProxy proxy, S3Server server, Duration lifetime) {
    ExpiringCredentials credentials = new ExpiringCredentials(server, lifetime);
    proxy.admitOnly(credentials::isLive);
    return credentials;
  }

  /** Returns S3FileIO's properties for a credential with most of its lifetime left. */
  @Override
  public synchronized Map<String, String> get() {
    if (Instant.now().isAfter(renewal)) {
      String reply =
          server
              .admin()
              .send(
                  "sts", "POST", "/", "Action=AssumeRole&Version=2011-06-15&DurationSeconds=3600");
      Instant now = Instant.now();
      Instant expiry = now.plus(lifetime);
      String token = element(reply, "SessionToken");
      expiryByToken.put(token, expiry);
      renewal = now.plus(lifetime.dividedBy(4));
      latest =
          Map.of(
              "s3.access-key-id", element(reply, "AccessKeyId"),
              "s3.secret-access-key", element(reply, "SecretAccessKey"),
              "s3.session-token", token,
              "s3.session-token-expires-at-ms", Long.toString(expiry.toEpochMilli()));
    }
    return latest;
  }

  public int issued() {
    return expiryByToken.size();
  }

  private boolean isLive(ProxiedRequest request) {
    return expiryByToken
        .getOrDefault(request.header("x-amz-security-token"), Instant.MIN)
        .isAfter(Instant.now());
  }

  private static String element(String xml, String name) {
    String open = "<" + name + ">";
    return xml.substring(xml.indexOf(open) + open.length(), xml.indexOf("</" + name + ">"));
  }
}
