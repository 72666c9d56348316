package dev.frazil.io.internal.catalog;

import dev.frazil.io.internal.request.Remedies;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Says what to do about a REST catalog that cannot be opened. */
final class RestFailures {
  // Iceberg has no exception type for these answers of a token server.
  private static final Pattern LOGIN_REFUSED =
      Pattern.compile("code: 401|unauthorized_client|invalid_grant");
  private static final String REFUSED =
      "Cannot load catalog %s: the server at %s refused the login. Check its credential or token,"
          + " and their permissions. The server said: %s";
  private static final String DOWN =
      "Cannot load catalog %s: no answer from %s. Check that it is running, and that every Flink"
          + " process can reach its uri, and its oauth2-server-uri if it has one. The reason: %s";

  private RestFailures() {}

  static RESTException explain(String catalog, String uri, RESTException e) {
    Object[] facts = {catalog, withoutSecrets(uri), Remedies.reason(e)};
    if (e instanceof ForbiddenException) {
      return Remedies.inPlaceOf(e, new ForbiddenException(REFUSED, facts));
    }
    if (e instanceof NotAuthorizedException
        || LOGIN_REFUSED.matcher(String.valueOf(e.getMessage())).find()) {
      return Remedies.inPlaceOf(e, new NotAuthorizedException(REFUSED, facts));
    }
    if (e instanceof ServiceUnavailableException) {
      return Remedies.inPlaceOf(e, new ServiceUnavailableException(DOWN, facts));
    }
    return e.getCause() instanceof IOException
        ? Remedies.inPlaceOf(e, new RESTException(DOWN, facts))
        : e;
  }

  private static String withoutSecrets(String uri) {
    return uri.replaceFirst("//.*@", "//").replaceFirst("\\?.*", "");
  }
}
