package dev.frazil.io.internal.routing;

import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.runtime.Counters;
import dev.frazil.io.internal.runtime.IoAction;
import dev.frazil.io.internal.runtime.Router;
import dev.frazil.io.internal.storage.FileIOs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestListFile;
import org.apache.iceberg.encryption.EncryptingFileIO;
import org.apache.iceberg.hadoop.Configurable;
import org.apache.iceberg.io.CredentialSupplier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.io.SupportsRecoveryOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/**
 * Runs the calls of any FileIO on the io threads. It has the methods of every optional interface,
 * and each subclass in {@link Abilities} claims those that its back end has.
 */
public class RoutedFileIO implements FileIO, Configurable<Object> {
  private static final long serialVersionUID = 1L;

  private @Nullable Backend backend;
  private transient boolean borrowsBackend;
  private transient volatile @Nullable Requests requests;
  // What a catalog hands over before it calls initialize.
  private transient @Nullable Object hadoopConf;
  private transient @Nullable List<StorageCredential> earlyCredentials;

  /** Routes a FileIO through this router, and through no other. */
  public static FileIO bind(FileIO io, Router router) {
    RoutedFileIO bound = boundPartOf(io);
    Backend backend = bound != null ? bound.holder() : new Backend(io);
    RoutedFileIO routed = create(backend, new Requests(router, new Counters()));
    routed.borrowsBackend = bound != null && bound.borrowsBackend;
    return withEncryptionOf(io, routed);
  }

  /** Returns a routed FileIO over the one that a catalog's properties ask for. */
  public static RoutedFileIO load(
      Map<String, String> properties, @Nullable Object hadoopConf, Router router) {
    Class<? extends FileIO> type = FileIOs.type(properties.get(CatalogProperties.FILE_IO_IMPL));
    return create(new Backend(type, properties, hadoopConf), new Requests(router, new Counters()));
  }

  /** Returns the same storage on the same runtime, if any, with other counters. */
  public static RoutedFileIO view(FileIO io, Counters counters) {
    RoutedFileIO bound = boundPartOf(io);
    RoutedFileIO view =
        bound != null
            ? create(bound.holder(), new Requests(bound.requests().router(), counters))
            : create(new Backend(io), new Requests(Router.inPlace(), counters));
    view.borrowsBackend = true;
    return view;
  }

  /** Encryption sits on top of routing, so that decrypting never runs on an io thread. */
  public static FileIO withEncryptionOf(FileIO original, RoutedFileIO routed) {
    return original instanceof EncryptingFileIO encrypting
        ? EncryptingFileIO.combine(routed, encrypting.encryptionManager())
        : routed;
  }

  public static boolean isBound(FileIO io) {
    return boundPartOf(io) != null;
  }

  private static @Nullable RoutedFileIO boundPartOf(FileIO io) {
    if (io instanceof EncryptingFileIO) {
      // It doesn't reveal what it wraps, but a file handle does, and making one costs no request.
      try {
        return io.newInputFile("file:/") instanceof RoutedInputFile file ? file.owner() : null;
      } catch (RuntimeException e) {
        return null;
      }
    }
    return io instanceof RoutedFileIO routed ? routed : null;
  }

  private static RoutedFileIO create(Backend backend, Requests requests) {
    RoutedFileIO routed = Abilities.matching(backend.type());
    routed.backend = backend;
    routed.requests = requests;
    return routed;
  }

  private Backend holder() {
    return Objects.requireNonNull(backend, "The FileIO has not been initialized.");
  }

  /** Returns the FileIO behind this one, whose calls are not routed. */
  public FileIO backend() {
    return holder().get();
  }

  public Requests requests() {
    Requests current = requests;
    if (current == null) {
      // A deserialized copy has no runtime.
      current = new Requests(Router.inPlace(), new Counters());
      requests = current;
    }
    return current;
  }

  @Override
  public void setConf(Object conf) {
    this.hadoopConf = conf;
  }

  @Override
  public void initialize(Map<String, String> properties) {
    if (backend != null) {
      backend().initialize(properties);
      return;
    }
    IoImplRoute route = IoImplRoute.follow(properties);
    this.requests = new Requests(route.router(), new Counters());
    this.backend = new Backend(route.type(), route.properties(), hadoopConf);
    if (earlyCredentials != null) {
      backend.setCredentials(earlyCredentials);
    }
    // A wrong setting should fail the catalog's loading, not its first use.
    backend.get();
  }

  @Override
  public Map<String, String> properties() {
    return backend().properties();
  }

  @Override
  public InputFile newInputFile(String location) {
    return new RoutedInputFile(this, location, -1, io -> io.newInputFile(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new RoutedInputFile(this, location, length, io -> io.newInputFile(location, length));
  }

  @Override
  public InputFile newInputFile(DataFile file) {
    return new RoutedInputFile(
        this, file.location(), file.fileSizeInBytes(), io -> io.newInputFile(file));
  }

  @Override
  public InputFile newInputFile(DeleteFile file) {
    return new RoutedInputFile(
        this, file.location(), file.fileSizeInBytes(), io -> io.newInputFile(file));
  }

  @Override
  public InputFile newInputFile(ManifestFile file) {
    return new RoutedInputFile(this, file.path(), file.length(), io -> io.newInputFile(file));
  }

  @Override
  public InputFile newInputFile(ManifestListFile file) {
    return new RoutedInputFile(this, file.location(), -1, io -> io.newInputFile(file));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new RoutedOutputFile(this, location);
  }

  @Override
  public void deleteFile(String location) {
    IoAction delete = () -> backend().deleteFile(location);
    requests().request("delete", location, delete.asCall());
  }

  public void deleteFiles(Iterable<String> locations) {
    BulkDeletes.run((SupportsBulkOperations) backend(), locations, requests());
  }

  public Iterable<FileInfo> listPrefix(String prefix) {
    return () -> new RoutedListing((SupportsPrefixOperations) backend(), prefix, requests());
  }

  public void deletePrefix(String prefix) {
    IoAction delete = () -> ((SupportsPrefixOperations) backend()).deletePrefix(prefix);
    requests().request("delete", prefix, delete.asCall());
  }

  public boolean recoverFile(String location) {
    SupportsRecoveryOperations io = (SupportsRecoveryOperations) backend();
    return requests().request("recover", location, () -> io.recoverFile(location));
  }

  public void setCredentials(List<StorageCredential> credentials) {
    if (backend == null) {
      earlyCredentials = credentials;
    } else {
      backend.setCredentials(credentials);
    }
  }

  public List<StorageCredential> credentials() {
    return ((SupportsStorageCredentials) backend()).credentials();
  }

  public @Nullable String getCredential() {
    return ((CredentialSupplier) backend()).getCredential();
  }

  @Override
  public void close() {
    if (!borrowsBackend && backend != null && backend.isLoaded()) {
      IoAction close = () -> backend().close();
      requests().routedUnchecked(close.asCall());
    }
  }
}
