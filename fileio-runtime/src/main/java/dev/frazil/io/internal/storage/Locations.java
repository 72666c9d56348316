package dev.frazil.io.internal.storage;

import java.util.Locale;

/** Locations are text, not URIs: nothing in them is escaped. */
public final class Locations {
  private Locations() {}

  /** Returns the scheme in lower case, which is empty for a plain path. */
  public static String scheme(String location) {
    int colon = location.indexOf(':');
    // One letter before the colon is a Windows drive.
    if (colon < 2 || location.lastIndexOf('/', colon) >= 0) {
      return "";
    }
    return location.substring(0, colon).toLowerCase(Locale.ROOT);
  }

  /** Returns whether a file there appears only once all of it is stored for good. */
  public static boolean isWrittenAtomically(String location) {
    CloudStore store = CloudStore.of(scheme(location));
    return store == CloudStore.S3 || store == CloudStore.GCS;
  }

  public static boolean isLocal(String location) {
    String scheme = scheme(location);
    return scheme.isEmpty() || scheme.equals("file");
  }
}
