package dev.frazil.flink.sql.internal.staging;

import dev.frazil.flink.internal.options.IoOptions;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.internal.tables.TableAddress;
import dev.frazil.flink.sink.internal.precommit.JobShape;
import dev.frazil.flink.sql.internal.sink.FrazilTableSink;
import dev.frazil.flink.sql.internal.sink.SinkNames;
import dev.frazil.flink.sql.internal.table.HintedTable;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.StagedTable;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsBucketing;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.connector.sink.abilities.SupportsStaging;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a draft of a table. Flink asks for this sink before it says what for, and the table may
 * not exist, so the sink that does the work is made later.
 */
public final class StagingTableSink
    implements DynamicTableSink,
        SupportsStaging,
        SupportsOverwrite,
        SupportsPartitioning,
        SupportsBucketing {
  private final DynamicTableFactory.Context statement;
  private final DraftSite site;
  private final SinkNames names;
  private final Supplier<FrazilTableSink> ofStoredTable;
  private @Nullable FrazilTableSink sink;
  private boolean staged;
  private boolean discardsRows;

  /** The last argument serves a compiled plan, which looks the same here but stages nothing. */
  public StagingTableSink(
      DynamicTableFactory.Context statement,
      DraftSite site,
      SinkNames names,
      Supplier<FrazilTableSink> ofStoredTable) {
    this.statement = statement;
    this.site = site;
    this.names = names;
    this.ofStoredTable = ofStoredTable;
  }

  /** Returns whether atomicity is on, and the definition is a statement's, not the catalog's. */
  public static boolean mayStage(DynamicTableFactory.Context context) {
    return context.getConfiguration().get(TableConfigOptions.TABLE_RTAS_CTAS_ATOMICITY_ENABLED)
        && !(context.getCatalogTable().getOrigin() instanceof HintedTable);
  }

  @Override
  public StagedTable applyStaging(StagingContext context) {
    StagingPurpose purpose = context.getStagingPurpose();
    boolean exists = site.isTaken();
    if (purpose == (exists ? StagingPurpose.CREATE_TABLE_AS : StagingPurpose.REPLACE_TABLE_AS)) {
      throw new ValidationException(
          "Table %s %s. Use CREATE OR REPLACE TABLE."
              .formatted(name(), exists ? "already exists" : "does not exist"));
    }
    staged = true;
    discardsRows = exists && purpose == StagingPurpose.CREATE_TABLE_AS_IF_NOT_EXISTS;
    if (discardsRows) {
      return new DraftCleanup(
          null, IoOptions.settings(Options.of(Map.of(), statement.getConfiguration())));
    }
    PlannedTable draft = site.draft(statement, exists);
    sink = new FrazilTableSink(draft, names);
    sink.overwriteAll();
    return new DraftCleanup(
        (TableAddress.Draft) draft.loader(),
        TableAccess.of(draft.loader(), draft.options(), null).settings());
  }

  private FrazilTableSink sink() {
    if (sink == null) {
      sink = ofStoredTable.get();
    }
    return sink;
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    SinkRuntimeProvider provider = sink().getSinkRuntimeProvider(context);
    if (!staged) {
      return provider;
    }
    return new DataStreamSinkProvider() {
      @Override
      public DataStreamSink<?> consumeDataStream(ProviderContext uids, DataStream<RowData> rows) {
        if (!JobShape.of(rows).bounded()) {
          throw new ValidationException(
              "Table %s would never appear, since the query is unbounded and %s shows it only at the end. Set that to false, or create the table first."
                  .formatted(name(), TableConfigOptions.TABLE_RTAS_CTAS_ATOMICITY_ENABLED.key()));
        }
        return discardsRows
            ? rows.sinkTo(new DiscardingSink<>())
            : ((DataStreamSinkProvider) provider).consumeDataStream(uids, rows);
      }
    };
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return discardsRows ? requested : sink().getChangelogMode(requested);
  }

  @Override
  public void applyOverwrite(boolean overwrite) {
    sink().applyOverwrite(overwrite);
  }

  @Override
  public void applyStaticPartition(Map<String, String> partition) {
    sink().applyStaticPartition(partition);
  }

  @Override
  public Set<TableDistribution.Kind> listAlgorithms() {
    return sink().listAlgorithms();
  }

  @Override
  public boolean requiresBucketCount() {
    return sink().requiresBucketCount();
  }

  @Override
  public DynamicTableSink copy() {
    StagingTableSink copy = new StagingTableSink(statement, site, names, ofStoredTable);
    copy.sink = sink == null ? null : (FrazilTableSink) sink.copy();
    copy.staged = staged;
    copy.discardsRows = discardsRows;
    return copy;
  }

  private String name() {
    return statement.getObjectIdentifier().asSummaryString();
  }

  @Override
  public String asSummaryString() {
    return "Iceberg table " + name();
  }
}
