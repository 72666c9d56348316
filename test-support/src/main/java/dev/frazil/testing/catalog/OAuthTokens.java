package dev.frazil.testing.catalog;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.jspecify.annotations.Nullable;

/** Issues bearer tokens to one client, for its secret or in exchange for a live token. */
final class OAuthTokens {
  static final String PATH = "v1/oauth/tokens";

  private final Duration lifetime;
  private final Map<String, Instant> expiries = new ConcurrentHashMap<>();

  OAuthTokens(Duration lifetime) {
    this.lifetime = lifetime;
  }

  RestReply issue(Map<String, String> form, @Nullable String authorization) {
    boolean hasSecret =
        RestCatalogServer.CLIENT_SECRET.equals(form.get("client_secret"))
            || OAuth2Util.basicAuthHeaders(RestCatalogServer.CREDENTIAL)
                .containsValue(String.valueOf(authorization));
    if (!hasSecret && !accepts(authorization)) {
      return RestReply.error(401, "NotAuthorizedException", "No secret and no live token");
    }
    String token = "token-" + UUID.randomUUID();
    expiries.put("Bearer " + token, Instant.now().plus(lifetime));
    return RestReply.ok(
        OAuthTokenResponse.builder()
            .withToken(token)
            .withTokenType("Bearer")
            .withIssuedTokenType(OAuth2Properties.ACCESS_TOKEN_TYPE)
            .setExpirationInSeconds(Math.toIntExact(lifetime.toSeconds()))
            .build());
  }

  boolean accepts(@Nullable String authorization) {
    return authorization != null
        && expiries.getOrDefault(authorization, Instant.MIN).isAfter(Instant.now());
  }
}
