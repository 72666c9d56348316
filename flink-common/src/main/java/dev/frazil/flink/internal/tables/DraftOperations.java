package dev.frazil.flink.internal.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;

/**
 * Shows a {@link TableDraft} as an empty table, which the sink fills like any other. Its one commit
 * puts the definition and the rows into the catalog in a single swap.
 */
final class DraftOperations implements TableOperations {
  /** A file with this ending is there while the outcome of a commit is unknown. */
  private static final String IN_FLIGHT = ".committing";

  private final Catalog catalog;
  private final TableIdentifier identifier;
  private final TableDraft draft;

  /** Stays the same and stays reachable, since a REST catalog closes the FileIO of a lost table. */
  private final TableOperations storage;

  private @Nullable TableOperations stored;
  private @Nullable BaseTransaction creation;
  private @Nullable Attempt attempt;

  /**
   * What a commit would build on.
   *
   * @param base what the catalog has; null if it has no such table
   * @param next the definition to publish, or the table if it is published
   * @param shown {@code next} as the sink sees it: each creation gets another UUID from the catalog
   */
  private record Attempt(
      TableOperations operations,
      @Nullable TableMetadata base,
      TableMetadata next,
      TableMetadata shown) {}

  DraftOperations(Catalog catalog, TableIdentifier identifier, TableDraft draft) {
    this.catalog = catalog;
    this.identifier = identifier;
    this.draft = draft;
    this.stored = load(catalog, identifier);
    if (stored == null) {
      this.creation = stage(catalog, identifier, draft);
      this.storage = creation.underlyingOps();
    } else {
      this.storage = stored;
    }
  }

  private static @Nullable TableOperations load(Catalog catalog, TableIdentifier identifier) {
    try {
      return ((HasTableOperations) catalog.loadTable(identifier)).operations();
    } catch (NoSuchTableException e) {
      return null;
    }
  }

  /** Stores nothing, but gets a REST catalog's credentials for the location. */
  private static BaseTransaction stage(
      Catalog catalog, TableIdentifier identifier, TableDraft draft) {
    Transaction transaction =
        catalog
            .buildTable(identifier, draft.schema())
            .withPartitionSpec(draft.spec())
            .withSortOrder(draft.order())
            .withLocation(draft.location())
            .withProperties(draft.setProperties())
            .createTransaction();
    if (transaction instanceof BaseTransaction base) {
      return base;
    }
    throw new UnsupportedOperationException(
        "Catalog %s cannot create table %s together with its rows. Turn table.rtas-ctas.atomicity-enabled off."
            .formatted(catalog.name(), identifier));
  }

  @Override
  public synchronized TableMetadata current() {
    return attempt == null ? refresh() : attempt.shown();
  }

  @Override
  public synchronized TableMetadata refresh() {
    if (stored == null) {
      stored = load(catalog, identifier);
    }
    if (stored != null) {
      TableMetadata base = stored.refresh();
      attempt = attempt(stored, base, draft.isPublishedIn(base) ? base : replacement(base));
    } else if (draft.replaces()) {
      throw overtaken("dropped it");
    } else {
      BaseTransaction staged = Objects.requireNonNull(creation);
      attempt = attempt(staged.underlyingOps(), null, fitting(staged.currentMetadata()));
    }
    return attempt.shown();
  }

  private Attempt attempt(
      TableOperations operations, @Nullable TableMetadata base, TableMetadata next) {
    return new Attempt(
        operations,
        base,
        next,
        TableMetadata.buildFrom(next).assignUUID(draft.uuid()).discardChanges().build());
  }

  private TableMetadata replacement(TableMetadata base) {
    if (!draft.replaces() || (base.uuid() != null && !base.uuid().equals(draft.uuid()))) {
      throw overtaken("created a table of that name");
    }
    return fitting(draft.replacing(base));
  }

  private TableMetadata fitting(TableMetadata next) {
    if (!draft.fits(next)) {
      throw overtaken("changed its columns or its layout");
    }
    return next;
  }

  private IllegalStateException overtaken(String what) {
    return new IllegalStateException(
        "Cannot %s table %s, since someone else has %s while this statement ran. It has changed nothing."
            .formatted(draft.replaces() ? "replace" : "create", identifier, what));
  }

  @Override
  public synchronized void commit(TableMetadata base, TableMetadata updated) {
    Attempt current = attempt;
    if (current == null || current.shown() != base) {
      throw new CommitFailedException("The draft of table %s has been refreshed", identifier);
    }
    if (current.base() != null && draft.isPublishedIn(current.base())) {
      throw new IllegalStateException(
          "Table %s is published, so its draft takes no commit".formatted(identifier));
    }
    TableMetadata.Builder next = TableMetadata.buildFrom(current.next());
    updated.changes().forEach(change -> change.applyTo(next));
    TableMetadata published = next.build();
    String marker = markInFlight();
    try {
      current.operations().commit(current.base(), published);
    } catch (CommitFailedException | AlreadyExistsException e) {
      unmark(marker);
      // The refresh before the next attempt tells a rival from a repeated request of our own.
      throw new CommitFailedException(e, "Table %s has changed: %s", identifier, e.getMessage());
    } catch (RuntimeException e) {
      if (e instanceof CleanableFailure) {
        unmark(marker);
      }
      throw e;
    }
    attempt = attempt(current.operations(), published, published);
    unmark(marker);
  }

  private String markInFlight() {
    String marker = metadataFileLocation(UUID.randomUUID() + IN_FLIGHT);
    try {
      io().newOutputFile(marker).createOrOverwrite().close();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + marker, e);
    }
    return marker;
  }

  private void unmark(String marker) {
    CatalogUtil.deleteFiles(io(), List.of(marker), "marker", false);
  }

  /** Deletes the job's files, unless a commit has published them or still may. */
  synchronized void discard() {
    if (!(io() instanceof SupportsPrefixOperations io)) {
      throw new UnsupportedOperationException("The table's FileIO cannot list folders");
    }
    String metadata = draft.metadataFolder() + "/";
    for (FileInfo file : io.listPrefix(metadata)) {
      if (file.location().endsWith(IN_FLIGHT)) {
        throw new IllegalStateException(
            "The catalog has not answered a commit, which may still land");
      }
    }
    // After the markers, since a commit removes its own once it has landed.
    TableOperations table = load(catalog, identifier);
    if (table == null || !draft.isPublishedIn(table.current())) {
      io.deletePrefix(draft.dataFolder() + "/");
      io.deletePrefix(metadata);
    }
  }

  @Override
  public FileIO io() {
    return storage.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return draft.metadataFolder() + "/" + fileName;
  }

  @Override
  public LocationProvider locationProvider() {
    Map<String, String> properties = new HashMap<>(current().properties());
    properties.put(TableProperties.WRITE_DATA_LOCATION, draft.dataFolder());
    return LocationProviders.locationsFor(draft.location(), properties);
  }
}
