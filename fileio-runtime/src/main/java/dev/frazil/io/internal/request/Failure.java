package dev.frazil.io.internal.request;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.jspecify.annotations.Nullable;

/** What an exception of any storage client means for the request. */
enum Failure {
  NOT_FOUND,
  DENIED,
  /** The range starts after the end of the file. */
  PAST_END,
  TRANSIENT,
  /** The store has answered that the request is wrong. */
  REFUSED,
  /** Not the store's doing. */
  PERMANENT;

  private static final int MOST_CAUSES = 16;
  // The accessors of the AWS, Azure and Google clients, none of which need be on the class path.
  private static final List<String> STATUS_METHODS =
      List.of("statusCode", "getStatusCode", "getCode");

  static Failure of(Throwable thrown) {
    Failure fallback = PERMANENT;
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
      Failure known = ofOne(cause);
      if (known != null) {
        return known;
      }
      if (cause instanceof IOException) {
        fallback = TRANSIENT;
      }
      cause = cause.getCause();
    }
    return fallback;
  }

  private static @Nullable Failure ofOne(Throwable e) {
    String name = e.getClass().getSimpleName();
    if (e instanceof AccessDeniedException
        || e instanceof ForbiddenException
        || e instanceof NotAuthorizedException
        || name.equals("AccessControlException")) {
      return DENIED;
    }
    if (e instanceof NotFoundException
        || e instanceof FileNotFoundException
        || e instanceof NoSuchFileException) {
      return isPermissionDenied(e) || isPermissionDenied(e.getCause()) ? DENIED : NOT_FOUND;
    }
    if (e instanceof AlreadyExistsException
        || e instanceof FileAlreadyExistsException
        || name.equals("FileAlreadyExistsException")
        || e instanceof InterruptedException
        || e instanceof ClosedByInterruptException
        // Its subclasses are time-outs.
        || e.getClass() == InterruptedIOException.class) {
      return PERMANENT;
    }
    if (e instanceof ServiceUnavailableException || e instanceof ServiceFailureException) {
      return TRANSIENT;
    }
    int status = httpStatus(e);
    // A token can run out between signing and arrival, and the FileIO then signs with a new one.
    boolean expired = status == 400 && String.valueOf(e.getMessage()).contains("expired");
    return expired ? TRANSIENT : ofStatus(status);
  }

  /** The JDK reports every file that it can't open as not found. */
  private static boolean isPermissionDenied(@Nullable Throwable e) {
    return e instanceof FileNotFoundException
        && String.valueOf(e.getMessage()).endsWith("(Permission denied)");
  }

  private static @Nullable Failure ofStatus(int status) {
    if (status < 400 || status >= 600) {
      return null;
    }
    return switch (status) {
      case 404 -> NOT_FOUND;
      case 401, 403 -> DENIED;
      case 416 -> PAST_END;
      case 408, 429 -> TRANSIENT;
      case 501 -> REFUSED;
      default -> status >= 500 ? TRANSIENT : REFUSED;
    };
  }

  private static int httpStatus(Throwable e) {
    for (String method : STATUS_METHODS) {
      try {
        if (e.getClass().getMethod(method).invoke(e) instanceof Integer status) {
          return status;
        }
      } catch (ReflectiveOperationException expected) {
        // Not this client's exception.
      }
    }
    return 0;
  }
}
