package dev.frazil.flink.sql.internal.table;

import dev.frazil.flink.internal.options.OptionUse;
import dev.frazil.flink.sql.internal.change.ChangingTableSink;
import dev.frazil.flink.sql.internal.change.StatementScans;
import dev.frazil.flink.sql.internal.metadata.DerivedName;
import dev.frazil.flink.sql.internal.metadata.MetadataTableSource;
import dev.frazil.flink.sql.internal.sink.SinkNames;
import dev.frazil.flink.sql.internal.source.FrazilTableSource;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.iceberg.BaseMetadataTable;

/**
 * Makes the sources and sinks of one catalog's tables. It holds the catalog, so the catalog's
 * options never have to travel in a table's.
 */
public final class FrazilTableFactory
    implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  public static final String IDENTIFIER = "iceberg";

  private final Function<ObjectPath, LoadedTable> tables;
  private SinkNames sinkNames = new SinkNames();

  public FrazilTableFactory(Function<ObjectPath, LoadedTable> tables) {
    this.tables = tables;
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
        : new FrazilTableSource(StatementScans.repin(source));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return new ChangingTableSink(plan(context, OptionUse.WRITE), namesOfThisJob());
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
    LoadedTable loaded = tables.apply(context.getObjectIdentifier().toObjectPath());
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
