package dev.frazil.flink.sql.internal.connector;

import dev.frazil.flink.sql.internal.table.FrazilTableFactory;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Answers {@code 'connector'='iceberg'}. */
public final class ConnectorTableFactory
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  /** Flink makes a new factory for each table, but the sinks of one job must be named together. */
  private static final Map<ClassLoader, FrazilTableFactory> BY_SESSION =
      Collections.synchronizedMap(new WeakHashMap<>());

  @Override
  public String factoryIdentifier() {
    return FrazilTableFactory.IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    try {
      return factory(context).createDynamicTableSource(withJobOptions(context));
    } catch (RuntimeException | LinkageError e) {
      return new RefusedTable.Source(failure(context, e));
    }
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    try {
      return factory(context).createDynamicTableSink(withJobOptions(context));
    } catch (RuntimeException | LinkageError e) {
      return new RefusedTable.Sink(failure(context, e));
    }
  }

  private static FrazilTableFactory factory(Context context) {
    return BY_SESSION.computeIfAbsent(
        context.getClassLoader(),
        session -> new FrazilTableFactory(table -> new ConnectorTable(table).load()));
  }

  private static Context withJobOptions(Context context) {
    return new FactoryUtil.DefaultDynamicTableContext(
        context.getObjectIdentifier(),
        context.getCatalogTable().copy(ConnectorTable.jobOptions(context)),
        context.getEnrichmentOptions(),
        context.getConfiguration(),
        context.getClassLoader(),
        context.isTemporary());
  }

  private static ValidationException failure(Context context, Throwable cause) {
    return new ValidationException(
        "Cannot use table %s: %s"
            .formatted(context.getObjectIdentifier().asSummaryString(), cause.getMessage()),
        cause);
  }
}
