package dev.frazil.io.internal.routing;

import dev.frazil.io.internal.storage.FileIOs;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/**
 * The FileIO behind a routed one. One that is named by class is set up at its first use, because a
 * REST catalog hands over vended credentials late and a FileIO expects them before it initializes.
 */
final class Backend implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Class<? extends FileIO> type;
  private final transient Map<String, String> properties;
  private final transient @Nullable Object hadoopConf;
  private transient List<StorageCredential> credentials = List.of();
  private volatile @Nullable FileIO io;

  Backend(FileIO io) {
    this(io.getClass(), Map.of(), null);
    this.io = io;
  }

  Backend(
      Class<? extends FileIO> type, Map<String, String> properties, @Nullable Object hadoopConf) {
    this.type = type;
    this.properties = properties;
    this.hadoopConf = hadoopConf;
  }

  Class<? extends FileIO> type() {
    return type;
  }

  FileIO get() {
    FileIO loaded = io;
    return loaded != null ? loaded : load();
  }

  private synchronized FileIO load() {
    FileIO loaded = io;
    if (loaded == null) {
      loaded = FileIOs.load(type, properties, hadoopConf, credentials);
      io = loaded;
    }
    return loaded;
  }

  synchronized void setCredentials(List<StorageCredential> newCredentials) {
    if (io instanceof SupportsStorageCredentials withCredentials) {
      withCredentials.setCredentials(newCredentials);
    } else {
      credentials = newCredentials;
    }
  }

  boolean isLoaded() {
    return io != null;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    load();
    out.defaultWriteObject();
  }
}
