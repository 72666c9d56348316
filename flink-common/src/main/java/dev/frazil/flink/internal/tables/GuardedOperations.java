package dev.frazil.flink.internal.tables;

import dev.frazil.io.internal.catalog.ForwardingOperations;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.metrics.LoggingMetricsReporter;

/**
 * A table's operations for one commit. Each of Iceberg's attempts refreshes and then builds on what
 * it got, so the guard sees the base of every attempt, and the stamp goes into the same atomic swap
 * as the snapshot.
 */
public final class GuardedOperations extends ForwardingOperations {
  private final TableOperations delegate;
  private final Consumer<TableMetadata> guard;
  private final UnaryOperator<TableMetadata> stamp;
  private boolean landed;

  private GuardedOperations(
      TableOperations delegate, Consumer<TableMetadata> guard, UnaryOperator<TableMetadata> stamp) {
    this.delegate = delegate;
    this.guard = guard;
    this.stamp = stamp;
  }

  /**
   * Returns the table for one commit. The guard stops the commit by throwing, and must not throw a
   * {@code CleanableFailure}.
   */
  public static Table over(
      Table table, Consumer<TableMetadata> guard, UnaryOperator<TableMetadata> stamp) {
    return new BaseTable(
        new GuardedOperations(((HasTableOperations) table).operations(), guard, stamp),
        table.name(),
        table instanceof BaseTable base ? base.reporter() : LoggingMetricsReporter.instance());
  }

  @Override
  public TableMetadata refresh() {
    if (landed) {
      return delegate.current();
    }
    TableMetadata base = delegate.refresh();
    guard.accept(base);
    return base;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    try {
      delegate.commit(base, stamp.apply(updated));
      landed = true;
    } catch (CommitFailedException e) {
      // A client that sends a request again conflicts with its own first one. If that was the last
      // attempt, Iceberg would now delete manifests that are live.
      refresh();
      throw e;
    }
  }

  /** Lets Iceberg delete an attempt's manifests only when that attempt is known to have failed. */
  @Override
  public boolean requireStrictCleanup() {
    return true;
  }

  /** A transaction's temporary operations must not slip past the guard. */
  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return this;
  }

  @Override
  protected TableOperations delegate() {
    return delegate;
  }
}
