package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.internal.filters.IcebergFilters;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sql.internal.source.GarbledFilters;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * Reads a condition in Flink's SQL. It plans a query on a table of the same columns, in a session
 * of its own, and keeps what the planner offers to that table's source.
 */
final class WhereClause implements DynamicTableSourceFactory {
  private static final String NAME = "rewritten";

  private final Schema schema;
  private Expression filter = Expressions.alwaysTrue();
  private int scans;

  private WhereClause(Schema schema) {
    this.schema = schema;
  }

  /** Returns an expression that holds for every row that the condition holds for. */
  static Expression toIceberg(String condition, Schema schema, ReadableConfig flinkConfig) {
    WhereClause clause = new WhereClause(schema);
    TableEnvironment session = TableEnvironment.create(EnvironmentSettings.inBatchMode());
    session
        .getConfig()
        .set(
            TableConfigOptions.LOCAL_TIME_ZONE,
            flinkConfig.get(TableConfigOptions.LOCAL_TIME_ZONE));
    session.registerCatalog(
        NAME,
        new GenericInMemoryCatalog(NAME) {
          @Override
          public Optional<Factory> getFactory() {
            return Optional.of(clause);
          }
        });
    session.useCatalog(NAME);
    session.createTable(
        NAME,
        TableDescriptor.forConnector(NAME)
            .schema(
                org.apache.flink.table.api.Schema.newBuilder()
                    .fromRowDataType(DataTypes.of(FlinkTypes.toFlink(schema)))
                    .build())
            .build());
    try {
      // The line break ends any comment.
      session.sqlQuery("SELECT * FROM " + NAME + " WHERE (" + condition + "\n)").explain();
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "the argument where is no valid condition: " + e.getMessage(), e);
    }
    // The filters of two scans do not add up to one on files.
    if (clause.scans > 1) {
      throw new IllegalArgumentException(
          "the argument where must be one condition, with no query of the table in it.");
    }
    if (clause.filter.op() == Expression.Operation.TRUE) {
      throw new IllegalArgumentException(
          "the argument where cannot choose among files. Compare columns with literals, or leave it out.");
    }
    return clause.filter;
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    scans++;
    return new Listener();
  }

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  /** A source of no rows. */
  private final class Listener implements ScanTableSource, SupportsFilterPushDown {
    @Override
    public Result applyFilters(List<ResolvedExpression> offered) {
      GarbledFilters.refuse(NAME, offered, schema.columns());
      IcebergFilters converter = new IcebergFilters(schema, schema.columns());
      List<ResolvedExpression> conditions = offered.stream().map(IcebergFilters::shallow).toList();
      filter = conditions.stream().map(converter::convert).reduce(filter, Expressions::and);
      return Result.of(List.of(), conditions);
    }

    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return new DataStreamScanProvider() {
        @Override
        public DataStream<RowData> produceDataStream(
            ProviderContext provider, StreamExecutionEnvironment env) {
          return env.fromSequence(0, 0)
              .flatMap((one, output) -> {}, InternalTypeInfo.of(FlinkTypes.toFlink(schema)));
        }

        @Override
        public boolean isBounded() {
          return true;
        }
      };
    }

    @Override
    public DynamicTableSource copy() {
      return new Listener();
    }

    @Override
    public String asSummaryString() {
      return NAME;
    }
  }
}
