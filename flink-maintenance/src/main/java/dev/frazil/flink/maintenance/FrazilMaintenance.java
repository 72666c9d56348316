package dev.frazil.flink.maintenance;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.OptionUse;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.WriteOptions;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.maintenance.internal.flow.MaintenanceFlow;
import dev.frazil.flink.maintenance.internal.flow.Messages;
import dev.frazil.flink.maintenance.internal.flow.Mode;
import dev.frazil.flink.maintenance.internal.flow.Ticks;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import dev.frazil.io.IoRuntimeFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Maintains a table that others write, under the same {@code flink-maintenance.} options as a sink.
 * A streaming job keeps to their schedules. A batch job runs each task once, and fails if one does.
 */
public final class FrazilMaintenance {
  private FrazilMaintenance() {}

  public static Builder forTable(StreamExecutionEnvironment env, TableLoader table) {
    return new Builder(env, table);
  }

  /** Collects the options. */
  public static final class Builder {
    private final StreamExecutionEnvironment env;
    private final TableLoader loader;
    private final Map<String, String> given = new HashMap<>();
    private @Nullable IoRuntimeFactory runtimeFactory;
    private @Nullable Expression filter;
    private @Nullable String uidSuffix;

    private Builder(StreamExecutionEnvironment env, TableLoader loader) {
      this.env = env;
      this.loader = loader;
    }

    /** Sets a maintenance or IO option, or the {@code branch} to compact. */
    public Builder set(String option, String value) {
      given.put(option, value);
      return this;
    }

    public Builder setAll(Map<String, String> options) {
      given.putAll(options);
      return this;
    }

    /** Limits compaction to the files that may hold matching rows. It rewrites them whole. */
    public Builder rewriteFilter(Expression rows) {
      this.filter = rows;
      return this;
    }

    /** Gives every operator a uid, for jobs that insist on one. It must be unique in the job. */
    public Builder uidSuffix(String suffix) {
      this.uidSuffix = suffix;
      return this;
    }

    /** Runs the IO on executors of your own. */
    public Builder ioRuntime(IoRuntimeFactory factory) {
      this.runtimeFactory = factory;
      return this;
    }

    /** Loads the table, checks the options against it, and adds maintenance to the job. */
    public void append() {
      MaintenancePlan plan = plan();
      if (plan.tasks().isEmpty()) {
        throw new IllegalArgumentException(
            "No maintenance is turned on. Set %s, %s, %s or %s to true."
                .formatted(
                    MaintenanceOptions.REWRITE.key(),
                    MaintenanceOptions.CONVERT.key(),
                    MaintenanceOptions.EXPIRE.key(),
                    MaintenanceOptions.ORPHANS.key()));
      }
      boolean once =
          env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
      DataStream<Long> clock =
          env.fromSource(new Ticks(once), WatermarkStrategy.noWatermarks(), "Maintenance clock")
              .setParallelism(1);
      identify(clock.getTransformation(), "clock");
      DataStream<byte[]> reports =
          MaintenanceFlow.attach(clock, plan, once ? Mode.ONCE : Mode.ALONE);
      if (once) {
        reports = reports.filter(Builder::requireSuccess).setParallelism(1);
        identify(reports.getTransformation(), "check");
      }
      identify(reports.sinkTo(new DiscardingSink<>()).setParallelism(1).getTransformation(), "end");
    }

    private void identify(Transformation<?> operator, String name) {
      if (uidSuffix != null) {
        operator.setUid("frazil-maintenance-%s-%s".formatted(name, uidSuffix));
      }
    }

    private MaintenancePlan plan() {
      Options options = Options.of(given, env.getConfiguration());
      OptionUse.MAINTAIN.check(given.keySet());
      TableAccess access = TableAccess.of(loader, options, runtimeFactory);
      try (OpenTable open = access.open()) {
        requireBranch(open.table(), options.get(WriteOptions.BRANCH));
        MaintenancePlan plan =
            MaintenancePlan.of(
                access,
                open.table(),
                options.withTableProperties(open.table().properties()),
                null,
                filter == null ? Expressions.alwaysTrue() : filter);
        checkFilter(open.table(), plan);
        return plan;
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot close the catalog of table " + access, e);
      }
    }

    private void checkFilter(Table table, MaintenancePlan plan) {
      if (filter == null) {
        return;
      }
      if (plan.rewrite() == null) {
        throw new IllegalArgumentException(
            "The rewrite filter would have no effect. Remove it, or set %s to true."
                .formatted(MaintenanceOptions.REWRITE.key()));
      }
      try {
        Binder.bind(table.schema().asStruct(), filter, true);
      } catch (RuntimeException e) {
        throw new IllegalArgumentException(
            "The rewrite filter does not fit table %s: %s".formatted(table.name(), e.getMessage()),
            e);
      }
    }

    private static void requireBranch(Table table, String branch) {
      SnapshotRef ref = table.refs().get(branch);
      if (ref == null ? !branch.equals(SnapshotRef.MAIN_BRANCH) : ref.isTag()) {
        throw new IllegalArgumentException(
            "Table %s has no branch '%s' to maintain".formatted(table.name(), branch));
      }
    }

    private static boolean requireSuccess(byte[] message) {
      Report report = Messages.decode(message, Report.class);
      if (!report.failures().isEmpty()) {
        throw new IllegalStateException(
            report.task() + " failed: " + String.join("; ", report.failures()));
      }
      return true;
    }
  }
}
