package dev.frazil.testing.catalog;

import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.jspecify.annotations.Nullable;

record RestReply(int status, @Nullable RESTResponse body) {
  static RestReply ok(@Nullable RESTResponse body) {
    return new RestReply(body == null ? 204 : 200, body);
  }

  static RestReply error(int status, String type, String message) {
    return new RestReply(
        status,
        ErrorResponse.builder().responseCode(status).withType(type).withMessage(message).build());
  }

  boolean succeeded() {
    return status < 300;
  }
}
