package dev.frazil.testing.catalog;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.FetchScanTasksRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.jspecify.annotations.Nullable;

/** A request of Iceberg's REST protocol, taken off the wire. */
record RestCall(String method, String path, Map<String, String> query, @Nullable RESTRequest body) {
  private static final ObjectMapper JSON = newMapper();
  private static final String NAMESPACE = "v1/namespaces/[^/]+";
  private static final String TABLE = NAMESPACE + "/tables/[^/]+";
  private static final List<Body> BODIES =
      List.of(
          new Body("v1/namespaces", CreateNamespaceRequest.class),
          new Body(NAMESPACE + "/properties", UpdateNamespacePropertiesRequest.class),
          new Body(NAMESPACE + "/register", RegisterTableRequest.class),
          new Body(NAMESPACE + "/tables", CreateTableRequest.class),
          new Body(NAMESPACE + "/views", CreateViewRequest.class),
          new Body(NAMESPACE + "/(tables|views)/[^/]+", UpdateTableRequest.class),
          new Body(TABLE + "/metrics", ReportMetricsRequest.class),
          new Body(TABLE + "/plan", PlanTableScanRequest.class),
          new Body(TABLE + "/tasks", FetchScanTasksRequest.class),
          new Body("v1/(tables|views)/rename", RenameTableRequest.class),
          new Body("v1/transactions/commit", CommitTransactionRequest.class));

  static RestCall read(HttpExchange exchange) throws IOException {
    String method = exchange.getRequestMethod();
    String path = exchange.getRequestURI().getRawPath().substring(1);
    String query = exchange.getRequestURI().getRawQuery();
    byte[] content = exchange.getRequestBody().readAllBytes();
    if (path.equals(OAuthTokens.PATH)) {
      String form = new String(content, StandardCharsets.UTF_8);
      return new RestCall(method, path, RESTUtil.decodeFormData(form), null);
    }
    RESTRequest body = null;
    for (Body candidate : BODIES) {
      if (method.equals("POST") && path.matches(candidate.pathPattern())) {
        body = JSON.readValue(content, candidate.type());
      }
    }
    return new RestCall(
        method, path, query == null ? Map.of() : RESTUtil.decodeFormData(query), body);
  }

  static void write(RestReply reply, HttpExchange exchange) throws IOException {
    if (reply.body() == null || exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(reply.status(), -1);
      return;
    }
    byte[] content = JSON.writeValueAsBytes(reply.body());
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(reply.status(), content.length);
    exchange.getResponseBody().write(content);
  }

  boolean addsSnapshot() {
    return body instanceof UpdateTableRequest update
        && update.updates().stream().anyMatch(MetadataUpdate.AddSnapshot.class::isInstance);
  }

  boolean asksForCredentials() {
    return path.matches(TABLE + "/credentials");
  }

  /** Returns the path of the table that this call loads, changes or creates. */
  String tablePath() {
    return body instanceof CreateTableRequest create
        ? path + "/" + RESTUtil.encodeString(create.name())
        : path;
  }

  RestReply sendTo(RESTClient client) {
    AtomicReference<@Nullable ErrorResponse> failure = new AtomicReference<>();
    try {
      return RestReply.ok(send(client, failure::set));
    } catch (RESTException e) {
      ErrorResponse error = failure.get();
      if (error == null) {
        throw e;
      }
      return new RestReply(error.code(), error);
    }
  }

  private @Nullable RESTResponse send(RESTClient client, Consumer<ErrorResponse> errors) {
    Map<String, String> headers = Map.of();
    return switch (method) {
      case "GET" -> client.get(path, query, RESTResponse.class, headers, errors);
      case "POST" -> client.post(path, body, RESTResponse.class, headers, errors);
      case "DELETE" -> client.delete(path, query, RESTResponse.class, headers, errors);
      case "HEAD" -> {
        client.head(path, headers, errors);
        yield null;
      }
      default -> throw new IllegalArgumentException("Unknown method " + method);
    };
  }

  private static ObjectMapper newMapper() {
    ObjectMapper mapper =
        new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
    RESTSerializers.registerAll(mapper);
    return mapper;
  }

  private record Body(String pathPattern, Class<? extends RESTRequest> type) {}
}
