package dev.frazil.io.internal.storage;

import dev.frazil.io.LocalFileIO;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/** Loads FileIOs by name, with errors that say which jar is missing. */
public final class FileIOs {
  private static final String AWS_IDLE_REAPER =
      "http-client.apache.use-idle-connection-reaper-enabled";

  private FileIOs() {}

  /** Returns the class that {@code io-impl} names, or the default one. */
  public static Class<? extends FileIO> type(@Nullable String name) {
    if (name == null) {
      return SchemeFileIO.class;
    }
    Class<?> type;
    try {
      type =
          Classes.find(name)
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "The FileIO %s is not on the class path. %s"
                              .formatted(name, Classes.remedy(name))));
    } catch (NoClassDefFoundError e) {
      throw incomplete(name, e);
    }
    if (!FileIO.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException(
          "io-impl must name an Iceberg FileIO, but %s is none.".formatted(name));
    }
    return type.asSubclass(FileIO.class);
  }

  /** Sets a FileIO up in the order in which Iceberg does. */
  public static FileIO load(
      Class<? extends FileIO> type,
      Map<String, String> properties,
      @Nullable Object hadoopConf,
      List<StorageCredential> credentials) {
    try {
      FileIO io = Classes.instantiate(type);
      CatalogUtil.configureHadoopConf(
          io, io instanceof SchemeFileIO ? hadoopConf : Hadoop.orDefault(hadoopConf));
      if (io instanceof SupportsStorageCredentials withCredentials) {
        withCredentials.setCredentials(credentials);
      }
      io.initialize(withoutLastingThreads(properties));
      return io;
    } catch (NoClassDefFoundError e) {
      throw incomplete(type.getName(), e);
    }
  }

  /**
   * Iceberg never closes the HTTP client that its S3 clients share, so the thread that tends its
   * idle connections runs for ever. In a job's own class loader, that would pin the loader.
   */
  private static Map<String, String> withoutLastingThreads(Map<String, String> properties) {
    if (FileIOs.class.getClassLoader() == ClassLoader.getSystemClassLoader()) {
      return properties;
    }
    Map<String, String> changed = new HashMap<>(properties);
    changed.putIfAbsent(AWS_IDLE_REAPER, "false");
    return changed;
  }

  /** Returns whether the location is surely on the local disk, where a retry mends nothing. */
  public static boolean isLocalDisk(FileIO io, String location) {
    return io instanceof LocalFileIO
        || (io instanceof SchemeFileIO bySchemes && bySchemes.isLocalDisk(location));
  }

  private static IllegalArgumentException incomplete(String name, NoClassDefFoundError e) {
    return new IllegalArgumentException(
        "The FileIO %s needs the missing class %s. %s"
            .formatted(name, e.getMessage(), Classes.remedy(name, e)),
        e);
  }
}
