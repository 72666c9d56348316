package dev.frazil.flink.sql.internal.table;

import dev.frazil.flink.internal.options.OptionUse;
import dev.frazil.flink.sql.internal.change.ChangingTableSink;
import dev.frazil.flink.sql.internal.metadata.DerivedName;
import dev.frazil.flink.sql.internal.metadata.MetadataTableSource;
import dev.frazil.flink.sql.internal.sink.FrazilTableSink;
import dev.frazil.flink.sql.internal.sink.SinkNames;
import dev.frazil.flink.sql.internal.source.FrazilTableSource;
import dev.frazil.flink.sql.internal.staging.DraftSite;
import dev.frazil.flink.sql.internal.staging.StagingTableSink;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.iceberg.BaseMetadataTable;
import org.jspecify.annotations.Nullable;

/**
 * Makes the sources and sinks of one catalog's tables. It holds the catalog, so the catalog's
 * options never have to travel in a table's.
 */
public final class FrazilTableFactory
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  public static final String IDENTIFIER = "iceberg";

  private final Function<Context, LoadedTable> tables;
  private final @Nullable Function<ObjectPath, DraftSite> sites;
  private SinkNames sinkNames = new SinkNames();

  public FrazilTableFactory(Function<Context, LoadedTable> tables) {
    this(tables, null);
  }

  /** Also creates and replaces tables atomically, at the given sites. */
  public FrazilTableFactory(
      Function<Context, LoadedTable> tables, @Nullable Function<ObjectPath, DraftSite> sites) {
    this.tables = tables;
    this.sites = sites;
  }

  @Override
  public String factoryIdentifier() {
    return IDENTIFIER;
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
    PlannedTable source = plan(context, OptionUse.READ);
    return source.table() instanceof BaseMetadataTable
        ? MetadataTableSource.of(source)
        : FrazilTableSource.of(source);
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    SinkNames names = namesOfThisJob();
    Supplier<FrazilTableSink> ofStoredTable =
        () -> ChangingTableSink.of(plan(context, OptionUse.WRITE), names);
    return sites != null && StagingTableSink.mayStage(context)
        ? new StagingTableSink(
            context,
            sites.apply(context.getObjectIdentifier().toObjectPath()),
            names,
            ofStoredTable)
        : ofStoredTable.get();
  }

  /** The planner makes all of a job's sinks before it attaches the first. */
  private synchronized SinkNames namesOfThisJob() {
    if (sinkNames.isUsed()) {
      sinkNames = new SinkNames();
    }
    return sinkNames;
  }

  private PlannedTable plan(Context context, OptionUse use) {
    if (context.getCatalogTable().getOrigin() instanceof HintedTable table) {
      use.check(table.hints());
    }
    LoadedTable loaded = tables.apply(context);
    if (use == OptionUse.WRITE) {
      DerivedName.refuseChange(loaded.table());
    }
    return new PlannedTable(
        context.getObjectIdentifier().asSummaryString(),
        DerivedName.storedLoader(loaded.table(), loaded.loader()),
        loaded.table(),
        context.getCatalogTable().getResolvedSchema(),
        use.among(context.getCatalogTable().getOptions()),
        context.getConfiguration());
  }
}
