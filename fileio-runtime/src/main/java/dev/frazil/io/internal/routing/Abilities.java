package dev.frazil.io.internal.routing;

import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.io.CredentialSupplier;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.io.SupportsRecoveryOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;

/**
 * Iceberg finds a FileIO's abilities with {@code instanceof}, and catalogs build a FileIO from its
 * class name. So each set of abilities needs a class of its own, which a proxy would not be.
 */
final class Abilities {
  private static final List<Class<?>> OPTIONAL =
      List.of(
          SupportsBulkOperations.class,
          SupportsPrefixOperations.class,
          SupportsStorageCredentials.class,
          SupportsRecoveryOperations.class,
          CredentialSupplier.class);

  private static final List<Supplier<RoutedFileIO>> ABLEST_FIRST =
      List.of(
          Everything::new,
          DelegateWithCredentialsAndRecovery::new,
          DelegateWithCredentials::new,
          BulkWithCredentials::new,
          PrefixWithCredentials::new,
          Credentials::new,
          DelegateWithRecovery::new,
          Delegate::new,
          Bulk::new,
          Prefix::new,
          Recovery::new);

  private Abilities() {}

  /** Returns a new routed FileIO that claims the most of a back end's abilities, and no other. */
  static RoutedFileIO matching(Class<? extends FileIO> backend) {
    for (Supplier<RoutedFileIO> kind : ABLEST_FIRST) {
      RoutedFileIO routed = kind.get();
      if (OPTIONAL.stream()
          .allMatch(ability -> !ability.isInstance(routed) || ability.isAssignableFrom(backend))) {
        return routed;
      }
    }
    return new RoutedFileIO();
  }

  public static final class Everything extends RoutedFileIO
      implements DelegateFileIO,
          SupportsStorageCredentials,
          SupportsRecoveryOperations,
          CredentialSupplier {}

  public static final class DelegateWithCredentialsAndRecovery extends RoutedFileIO
      implements DelegateFileIO, SupportsStorageCredentials, SupportsRecoveryOperations {}

  public static final class DelegateWithCredentials extends RoutedFileIO
      implements DelegateFileIO, SupportsStorageCredentials {}

  public static final class BulkWithCredentials extends RoutedFileIO
      implements SupportsBulkOperations, SupportsStorageCredentials {}

  public static final class PrefixWithCredentials extends RoutedFileIO
      implements SupportsPrefixOperations, SupportsStorageCredentials {}

  public static final class Credentials extends RoutedFileIO
      implements SupportsStorageCredentials {}

  public static final class DelegateWithRecovery extends RoutedFileIO
      implements DelegateFileIO, SupportsRecoveryOperations {}

  public static final class Delegate extends RoutedFileIO implements DelegateFileIO {}

  public static final class Bulk extends RoutedFileIO implements SupportsBulkOperations {}

  public static final class Prefix extends RoutedFileIO implements SupportsPrefixOperations {}

  public static final class Recovery extends RoutedFileIO implements SupportsRecoveryOperations {}
}
