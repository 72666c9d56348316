package dev.frazil.testing.proxy;

import java.util.Map;

/**
 * A request as it reached the proxy.
 *
 * @param path the path as sent, without the query
 * @param headers by their names in lower case
 */
public record ProxiedRequest(String method, String path, Map<String, String> headers) {
  /** Returns the value of the header with this lower-case name, or the empty string. */
  public String header(String name) {
    return headers.getOrDefault(name, "");
  }

  public boolean is(String method, String pathSuffix) {
    return this.method.equals(method) && path.endsWith(pathSuffix);
  }

  @Override
  public String toString() {
    return (method + " " + path + " " + header("range")).strip();
  }
}
