package dev.frazil.io.internal.routing;

import static org.apache.iceberg.CatalogProperties.FILE_IO_IMPL;

import dev.frazil.io.internal.runtime.Router;
import dev.frazil.io.internal.storage.FileIOs;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.io.FileIO;

/**
 * How a catalog that builds its FileIO from {@code io-impl} is made to build a routed one: the
 * user's choice and the runtime's name travel in properties of their own.
 */
public record IoImplRoute(
    Router router, Class<? extends FileIO> type, Map<String, String> properties) {
  private static final String RUNTIME = "frazil.internal.runtime";
  private static final String BACKEND = "frazil.internal.io-impl";
  private static final ThreadLocal<Boolean> FOLLOWED = new ThreadLocal<>();

  /** Returns a catalog's properties with the route laid. */
  public static Map<String, String> lay(Map<String, String> properties, Router router) {
    Class<? extends FileIO> type = FileIOs.type(properties.get(FILE_IO_IMPL));
    Map<String, String> laid = new HashMap<>(properties);
    laid.put(RUNTIME, router.publish());
    laid.put(BACKEND, type.getName());
    laid.put(FILE_IO_IMPL, Abilities.matching(type).getClass().getName());
    return laid;
  }

  /** Runs a catalog's set-up, and returns whether it built a FileIO by this route. */
  public static boolean isFollowedBy(Runnable setUp) {
    FOLLOWED.set(false);
    try {
      setUp.run();
      return Boolean.TRUE.equals(FOLLOWED.get());
    } finally {
      FOLLOWED.remove();
    }
  }

  static IoImplRoute follow(Map<String, String> laid) {
    if (FOLLOWED.get() != null) {
      FOLLOWED.set(true);
    }
    Map<String, String> properties = new HashMap<>(laid);
    String runtime = properties.remove(RUNTIME);
    Class<? extends FileIO> type = FileIOs.type(properties.remove(BACKEND));
    properties.put(FILE_IO_IMPL, type.getName());
    return new IoImplRoute(
        runtime == null ? Router.inPlace() : Router.published(runtime), type, properties);
  }
}
