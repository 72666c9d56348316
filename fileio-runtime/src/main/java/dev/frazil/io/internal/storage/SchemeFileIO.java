package dev.frazil.io.internal.storage;

import dev.frazil.io.LocalFileIO;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.hadoop.Configurable;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/** The default FileIO: it picks another by each location's scheme, and needs no Hadoop itself. */
public final class SchemeFileIO
    implements DelegateFileIO, SupportsStorageCredentials, Configurable<Object> {
  /**
   * Set for catalogs whose FileIO is Hadoop's unless they are told otherwise. Their users' cloud
   * credentials may be in Hadoop's configuration alone.
   */
  public static final String HADOOP_FIRST = "frazil.internal.hadoop-first";

  private static final long serialVersionUID = 1L;
  private static final String HADOOP_FILE_IO = "org.apache.iceberg.hadoop.HadoopFileIO";
  private static final int DELETE_BATCH = 100_000;

  private Map<String, String> properties = Map.of();
  private List<StorageCredential> credentials = List.of();
  private transient @Nullable Object hadoopConf;
  private transient Map<String, DelegateFileIO> byScheme = new ConcurrentHashMap<>();

  @Override
  public void setConf(Object conf) {
    this.hadoopConf = conf;
  }

  @Override
  public void initialize(Map<String, String> newProperties) {
    this.properties = Map.copyOf(newProperties);
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public synchronized void setCredentials(List<StorageCredential> newCredentials) {
    this.credentials = List.copyOf(newCredentials);
    for (DelegateFileIO io : byScheme.values()) {
      if (io instanceof SupportsStorageCredentials withCredentials) {
        withCredentials.setCredentials(credentials);
      }
    }
  }

  @Override
  public synchronized List<StorageCredential> credentials() {
    return credentials;
  }

  @Override
  public InputFile newInputFile(String location) {
    return io(location).newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return io(location).newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return io(location).newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    io(location).deleteFile(location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    Map<DelegateFileIO, List<String>> batches = new HashMap<>();
    int failures = 0;
    for (String location : locations) {
      DelegateFileIO io = io(location);
      List<String> batch = batches.computeIfAbsent(io, key -> new ArrayList<>());
      batch.add(location);
      if (batch.size() == DELETE_BATCH) {
        batches.remove(io);
        failures += deleteBatch(io, batch);
      }
    }
    for (Map.Entry<DelegateFileIO, List<String>> batch : batches.entrySet()) {
      failures += deleteBatch(batch.getKey(), batch.getValue());
    }
    if (failures > 0) {
      throw new BulkDeletionFailureException(failures);
    }
  }

  private static int deleteBatch(DelegateFileIO io, List<String> batch) {
    try {
      io.deleteFiles(batch);
      return 0;
    } catch (BulkDeletionFailureException e) {
      return e.numberFailedObjects();
    }
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return io(prefix).listPrefix(prefix);
  }

  @Override
  public void deletePrefix(String prefix) {
    io(prefix).deletePrefix(prefix);
  }

  @Override
  public synchronized void close() {
    byScheme.values().forEach(DelegateFileIO::close);
    byScheme.clear();
  }

  boolean isLocalDisk(String location) {
    return byScheme.get(Locations.scheme(location)) instanceof LocalFileIO;
  }

  private DelegateFileIO io(String location) {
    String scheme = Locations.scheme(location);
    DelegateFileIO io = byScheme.get(scheme);
    return io != null ? io : loadOnce(scheme, location);
  }

  private synchronized DelegateFileIO loadOnce(String scheme, String location) {
    try {
      return byScheme.computeIfAbsent(scheme, this::load);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Cannot reach %s. %s".formatted(location, e.getMessage()), e);
    }
  }

  private DelegateFileIO load(String scheme) {
    if (scheme.equals("file") || (scheme.isEmpty() && Hadoop.defaultsToLocalDisk(hadoopConf))) {
      return new LocalFileIO();
    }
    CloudStore cloud = CloudStore.of(scheme);
    if (cloud == null) {
      if (!Hadoop.isPresent()) {
        throw new IllegalArgumentException(
            "The scheme %s needs Hadoop, or an io-impl of its own. %s"
                .formatted(scheme, Hadoop.REMEDY));
      }
      if (!scheme.isEmpty() && !Hadoop.hasFileSystem(scheme, hadoopConf)) {
        throw new IllegalArgumentException(
            "Hadoop has no file system for the scheme %s. Add its jar, or set io-impl."
                .formatted(scheme));
      }
      return loadNamed(HADOOP_FILE_IO);
    }
    boolean meantForIceberg = !credentials.isEmpty() || cloud.isConfiguredIn(properties);
    if (!meantForIceberg
        && (properties.containsKey(HADOOP_FIRST) || !cloud.isPresent())
        && Hadoop.hasFileSystem(scheme, hadoopConf)) {
      return loadNamed(HADOOP_FILE_IO);
    }
    cloud.requirePresent();
    return loadNamed(cloud.fileIO());
  }

  private DelegateFileIO loadNamed(String name) {
    return (DelegateFileIO) FileIOs.load(FileIOs.type(name), properties, hadoopConf, credentials);
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeObject(hadoopConf == null ? null : Hadoop.toSerializable(hadoopConf));
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    Object stored = in.readObject();
    this.hadoopConf = stored == null ? null : Hadoop.fromSerializable(stored);
    this.byScheme = new ConcurrentHashMap<>();
  }
}
