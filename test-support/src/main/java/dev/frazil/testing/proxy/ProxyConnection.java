package dev.frazil.testing.proxy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;

/** Serves one client's requests in turn, over one connection to the server. */
record ProxyConnection(FaultProxy proxy, SocketChannel accepted, InetSocketAddress upstream)
    implements Runnable {

  @Override
  public void run() {
    try (Wire client = new Wire(accepted);
        Wire server = new Wire(SocketChannel.open(upstream))) {
      boolean open = true;
      while (open) {
        open = exchange(client, server);
      }
    } catch (IOException | InterruptedException expected) {
      // One side hung up, or the proxy was closed; the other side learns of it by the close.
    }
  }

  /** Returns whether the connection can carry another request. */
  private boolean exchange(Wire client, Wire server) throws IOException, InterruptedException {
    MessageHead head = client.readHead();
    ProxiedRequest request = head.asRequest();
    proxy.started(request);
    try {
      Fault fault = proxy.decide(request);
      if (fault == Fault.CUT_CONNECTION) {
        client.resetOnClose();
        return false;
      }
      if (request.header("expect").equalsIgnoreCase("100-continue")) {
        client.write("HTTP/1.1 100 Continue\r\n\r\n");
      }
      return switch (fault) {
        case SLOW_DOWN -> refuse(client, head, 503, "SlowDown");
        case ACCESS_DENIED -> refuse(client, head, 403, "AccessDenied");
        case EXPIRED_TOKEN -> refuse(client, head, 400, "ExpiredToken");
        default -> forward(client, server, head, fault == Fault.CUT_BODY);
      };
    } finally {
      proxy.finished();
    }
  }

  private static boolean forward(Wire client, Wire server, MessageHead request, boolean cut)
      throws IOException {
    server.write(request.text());
    client.copyBody(request, server);
    MessageHead reply = server.readHead();
    while (reply.status() < 200) {
      reply = server.readHead();
    }
    boolean hasBody = !request.isHeadRequest() && reply.status() != 304;
    if (cut) {
      if (hasBody && reply.contentLength() > 0) {
        client.write(reply.text());
        server.copy(reply.contentLength() / 2, client);
      }
      return false;
    }
    client.write(reply.text());
    if (hasBody) {
      server.copyBody(reply, client);
    }
    return !reply.endsConnection();
  }

  private static boolean refuse(Wire client, MessageHead request, int status, String code)
      throws IOException {
    client.copyBody(request, null);
    String body = "<Error><Code>" + code + "</Code><Message>Injected</Message></Error>";
    client.write(
        "HTTP/1.1 %d %s\r\nContent-Type: application/xml\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(status, code, body.length(), request.isHeadRequest() ? "" : body));
    return true;
  }
}
