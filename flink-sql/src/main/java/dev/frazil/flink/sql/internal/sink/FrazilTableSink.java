package dev.frazil.flink.sql.internal.sink;

import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.sink.FrazilSink;
import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsBucketing;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.expressions.Expressions;

/** {@code INSERT INTO} and {@code INSERT OVERWRITE}, through {@link FrazilSink}. */
public class FrazilTableSink
    implements DynamicTableSink, SupportsOverwrite, SupportsPartitioning, SupportsBucketing {
  private final PlannedTable target;
  private final SinkNames names;
  private Map<String, String> staticPartition = Map.of();
  private boolean overwrite;
  private boolean overwritesAll;

  public FrazilTableSink(PlannedTable target, SinkNames names) {
    this.target = target;
    this.names = names;
  }

  /** Inserts replace by key too, but to say so would make Flink 2.3 ask for ON CONFLICT. */
  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return target.declared().getPrimaryKey().isEmpty() || requested.containsOnly(RowKind.INSERT)
        ? ChangelogMode.insertOnly()
        : ChangelogMode.upsert();
  }

  @Override
  public void applyOverwrite(boolean enabled) {
    this.overwrite = enabled;
  }

  /** Makes one commit that replaces every row, even if there is no new one. */
  public void overwriteAll() {
    this.overwritesAll = true;
  }

  @Override
  public void applyStaticPartition(Map<String, String> partition) {
    this.staticPartition = partition;
  }

  /** The table was made with these buckets as a part of its partition spec. */
  @Override
  public Set<TableDistribution.Kind> listAlgorithms() {
    return Set.of(TableDistribution.Kind.HASH, TableDistribution.Kind.UNKNOWN);
  }

  @Override
  public boolean requiresBucketCount() {
    return true;
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    return new DataStreamSinkProvider() {
      @Override
      public DataStreamSink<?> consumeDataStream(
          ProviderContext provider, DataStream<RowData> rows) {
        return attach(provider, rows);
      }
    };
  }

  private DataStreamSink<?> attach(ProviderContext provider, DataStream<RowData> rows) {
    FrazilSink.Builder sink =
        FrazilSink.forRowData(rows)
            .tableLoader(target.loader())
            .flinkConf(target.flinkConfig())
            .resolvedSchema(target.declared())
            .setAll(target.given());
    // Flink sends a -U only if an update may change the key, so then it has to delete the old one.
    target
        .declared()
        .getPrimaryKey()
        .ifPresent(key -> sink.equalityFieldColumns(key.getColumns()).upsert(false));
    String suffix = target.given().get(WriteOptions.UID_SUFFIX.key());
    sink.uidSuffix(
        suffix != null
            ? suffix
            : provider.generateUid("frazil-sink").orElseGet(() -> names.next(target.name())));
    if (overwritesAll) {
      sink.overwrite(Expressions.alwaysTrue());
    } else if (overwrite) {
      StaticPartition.filter(target, staticPartition)
          .ifPresentOrElse(sink::overwrite, () -> sink.overwrite(true));
    }
    return sink.append();
  }

  @Override
  public DynamicTableSink copy() {
    FrazilTableSink copy = new FrazilTableSink(target, names);
    copy.staticPartition = staticPartition;
    copy.overwrite = overwrite;
    copy.overwritesAll = overwritesAll;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Iceberg table " + target.name();
  }
}
