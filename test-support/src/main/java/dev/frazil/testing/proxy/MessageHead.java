package dev.frazil.testing.proxy;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The first line and the headers of a request or a reply. */
record MessageHead(String text, List<String> firstLine, Map<String, String> headers) {
  static MessageHead of(List<String> lines) {
    Map<String, String> headers = new HashMap<>();
    for (String line : lines.subList(1, lines.size())) {
      int colon = line.indexOf(':');
      headers.put(
          line.substring(0, colon).toLowerCase(Locale.ROOT), line.substring(colon + 1).strip());
    }
    return new MessageHead(
        String.join("\r\n", lines) + "\r\n\r\n", List.of(lines.get(0).split(" ", 3)), headers);
  }

  ProxiedRequest asRequest() {
    return new ProxiedRequest(firstLine.get(0), firstLine.get(1).split("\\?", 2)[0], headers);
  }

  boolean isHeadRequest() {
    return firstLine.get(0).equals("HEAD");
  }

  int status() {
    return Integer.parseInt(firstLine.get(1));
  }

  long contentLength() {
    return Long.parseLong(headers.getOrDefault("content-length", "0"));
  }

  boolean isChunked() {
    return "chunked".equalsIgnoreCase(headers.get("transfer-encoding"));
  }

  boolean endsConnection() {
    return "close".equalsIgnoreCase(headers.get("connection"));
  }
}
