package dev.frazil.testing.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The few administrator's requests, signed here so that this module needs no AWS SDK. */
record SignedRequests(URI endpoint) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

  /** Returns the body of the reply, and throws unless it is a success. */
  String send(String service, String method, String path, String form) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) endpoint.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
      String time = TIME.format(Instant.now());
      connection.setRequestMethod(method);
      connection.setReadTimeout(30_000);
      connection.setRequestProperty("Content-Type", "application/x-www-form-urlencoded");
      connection.setRequestProperty("X-Amz-Date", time);
      connection.setRequestProperty("X-Amz-Content-Sha256", sha256(form));
      connection.setRequestProperty("Authorization", sign(service, method, path, form, time));
      if (!method.equals("GET")) {
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
          out.write(form.getBytes(UTF_8));
        }
      }
      try (InputStream in = connection.getInputStream()) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private String sign(String service, String method, String path, String form, String time)
      throws GeneralSecurityException {
    String names = "host;x-amz-content-sha256;x-amz-date";
    String headers =
        "host:%s\nx-amz-content-sha256:%s\nx-amz-date:%s\n"
            .formatted(endpoint.getAuthority(), sha256(form), time);
    String request = String.join("\n", method, path, "", headers, names, sha256(form));
    List<String> scopeParts =
        List.of(time.substring(0, 8), S3Server.REGION, service, "aws4_request");
    String scope = String.join("/", scopeParts);
    byte[] key = ("AWS4" + S3Server.SECRET_KEY).getBytes(UTF_8);
    for (String part : scopeParts) {
      key = hmac(key, part);
    }
    byte[] signature =
        hmac(key, String.join("\n", "AWS4-HMAC-SHA256", time, scope, sha256(request)));
    return "AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s"
        .formatted(S3Server.ACCESS_KEY, scope, names, HexFormat.of().formatHex(signature));
  }

  private static String sha256(String text) throws GeneralSecurityException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }
}
