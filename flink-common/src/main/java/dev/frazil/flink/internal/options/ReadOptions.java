package dev.frazil.flink.internal.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.flink.StartingStrategy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.MemorySize;
import org.apache.iceberg.TableProperties;

/** The source's options. */
public final class ReadOptions {
  private static final String CONFIG_PREFIX = "connector.iceberg.";

  public static final Option<Long> SNAPSHOT_ID =
      number("snapshot-id", "Batch: read this snapshot. Wins over tag, which wins over branch.");

  public static final Option<Long> AS_OF_TIMESTAMP =
      number("as-of-timestamp", "Batch: read the snapshot that was current at this time.");

  public static final Option<String> TAG = text("tag", "Batch: read this tag.");

  public static final Option<String> BRANCH =
      text("branch", "Read or follow this branch instead of main.");

  public static final Option<Long> START_SNAPSHOT_ID =
      number(
          "start-snapshot-id",
          "Batch: read the appends after this snapshot. Streaming: start there, with it under INCREMENTAL_FROM_SNAPSHOT_ID and after it if no strategy is named.");

  public static final Option<String> START_TAG = text("start-tag", "As start-snapshot-id, by tag.");

  public static final Option<Long> END_SNAPSHOT_ID =
      number("end-snapshot-id", "Batch: read the appends up to and with this snapshot.");

  public static final Option<String> END_TAG = text("end-tag", "As end-snapshot-id, by tag.");

  public static final Option<Long> START_SNAPSHOT_TIMESTAMP =
      number(
          "start-snapshot-timestamp",
          "Streaming: start with the first snapshot at or after this time.");

  public static final Option<Boolean> STREAMING =
      Option.of(
              key("streaming")
                  .booleanType()
                  .defaultValue(false)
                  .withDescription("Follow the table without end."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<StartingStrategy> STARTING_STRATEGY =
      Option.of(
              key("starting-strategy")
                  .enumType(StartingStrategy.class)
                  .defaultValue(StartingStrategy.INCREMENTAL_FROM_LATEST_SNAPSHOT)
                  .withDescription(
                      "Where a streaming read begins. A changelog begins with TABLE_SCAN_THEN_INCREMENTAL unless this is set."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<Duration> MONITOR_INTERVAL =
      Option.of(
              key("monitor-interval")
                  .durationType()
                  .defaultValue(Duration.ofSeconds(60))
                  .withDescription("Time between looks for new snapshots."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<Integer> MAX_PLANNING_SNAPSHOT_COUNT =
      Option.of(
              key("max-planning-snapshot-count")
                  .intType()
                  .defaultValue(Integer.MAX_VALUE)
                  .withDescription("Most snapshots taken up per monitor interval."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<Integer> MAX_ALLOWED_PLANNING_FAILURES =
      Option.of(
              key("max-allowed-planning-failures")
                  .intType()
                  .defaultValue(3)
                  .withDescription(
                      "Failed looks in a row that a streaming read survives; -1 for any number."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<NonAppends> CHANGES =
      Option.everywhere(
          key("frazil.scan.changes")
              .enumType(NonAppends.class)
              .defaultValue(NonAppends.FAIL)
              .withDescription(
                  "What a stream does with a snapshot that deletes or overwrites rows: fail, skip it under appends-only, or emit its inserts, updates and deletes under changelog."));

  public static final Option<String> WATERMARK_COLUMN =
      text(
              "watermark-column",
              "A timestamp or long column, whose lower bound in each file gives the order of splits and the watermarks.")
          .inConfig(CONFIG_PREFIX);

  public static final Option<TimeUnit> WATERMARK_UNIT =
      Option.of(
              key("watermark-column-time-unit")
                  .enumType(TimeUnit.class)
                  .defaultValue(TimeUnit.MICROSECONDS)
                  .withDescription("The unit of a watermark column of type long."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<Boolean> INCLUDE_COLUMN_STATS =
      Option.of(
              key("include-column-stats")
                  .booleanType()
                  .defaultValue(false)
                  .withDescription(
                      "Plan files with the statistics of all columns, for a split comparator. They never enter the state."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<MemorySize> SPLIT_SIZE =
      Option.of(
              key("split-size")
                  .memoryType()
                  .defaultValue(new MemorySize(TableProperties.SPLIT_SIZE_DEFAULT))
                  .withDescription(
                      "Target size of a split. Small scans get smaller ones, so that every subtask has work."))
          .inConfig(CONFIG_PREFIX)
          .orTableProperty(TableProperties.SPLIT_SIZE);

  public static final Option<Integer> SPLIT_LOOKBACK =
      Option.of(
              key("split-lookback")
                  .intType()
                  .defaultValue(TableProperties.SPLIT_LOOKBACK_DEFAULT)
                  .withDescription("Splits kept open while files are packed into them."))
          .inConfig(CONFIG_PREFIX)
          .orTableProperty(TableProperties.SPLIT_LOOKBACK);

  public static final Option<MemorySize> SPLIT_FILE_OPEN_COST =
      Option.of(
              key("split-file-open-cost")
                  .memoryType()
                  .defaultValue(new MemorySize(TableProperties.SPLIT_OPEN_FILE_COST_DEFAULT))
                  .withDescription("Least weight of one file in a split."))
          .inConfig(CONFIG_PREFIX)
          .orTableProperty(TableProperties.SPLIT_OPEN_FILE_COST);

  public static final Option<Boolean> CASE_SENSITIVE =
      Option.of(
              key("case-sensitive")
                  .booleanType()
                  .defaultValue(false)
                  .withDescription(
                      "Whether a builder's projection and filters must match the case of column names. SQL always does."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<Long> LIMIT =
      Option.of(
              key("limit")
                  .longType()
                  .defaultValue(-1L)
                  .withDescription("Most rows that each subtask reads; -1 for all."))
          .inConfig(CONFIG_PREFIX);

  public static final Option<String> NAME_MAPPING =
      text(TableProperties.DEFAULT_NAME_MAPPING, "Field ids for files that have none, as JSON.")
          .orTableProperty(TableProperties.DEFAULT_NAME_MAPPING);

  public static final Option<Integer> PARALLELISM =
      Option.of(
          key("scan.parallelism")
              .intType()
              .noDefaultValue()
              .withDescription("The source's parallelism."));

  public static final Option<Boolean> INFER_PARALLELISM =
      Option.of(
              key("table.exec.iceberg.infer-source-parallelism")
                  .booleanType()
                  .defaultValue(true)
                  .withDescription("Batch: run one subtask for each split."))
          .inConfig("");

  public static final Option<Integer> INFER_PARALLELISM_MAX =
      Option.of(
              key("table.exec.iceberg.infer-source-parallelism.max")
                  .intType()
                  .defaultValue(100)
                  .withDescription("The highest inferred parallelism."))
          .inConfig("");

  public static final Option<Integer> BATCH_ROWS =
      Option.of(
              key("table.exec.iceberg.fetch-batch-record-count")
                  .intType()
                  .defaultValue(2048)
                  .withDescription("Most rows that are decoded at once."))
          .inConfig("");

  public static final Option<SplitAssigner> SPLIT_ASSIGNER =
      Option.of(
              key("table.exec.iceberg.split-assigner-type")
                  .enumType(SplitAssigner.class)
                  .defaultValue(SplitAssigner.SIMPLE)
                  .withDescription(
                      "How splits reach readers. Under SIMPLE, the only way, a reader asks when it has room."))
          .inConfig("");

  public static final Option<Boolean> FLIP27_SOURCE =
      Option.of(
              key("table.exec.iceberg.use-flip27-source")
                  .booleanType()
                  .defaultValue(true)
                  .withDescription(
                      "Frazil has one source, which serves both values. False logs a warning."))
          .inConfig("");

  public static final Option<Boolean> EXPOSE_LOCALITY =
      Option.of(
              key("table.exec.iceberg.expose-split-locality-info")
                  .booleanType()
                  .defaultValue(false)
                  .withDescription(
                      "Frazil does not place splits by the hosts of HDFS blocks. True logs a warning."))
          .inConfig("");

  public static final Option<String> ENGINE =
      Option.everywhere(
          key("frazil.scan.engine")
              .stringType()
              .defaultValue(EngineChoice.AUTO)
              .withDescription(
                  "The engine that reads files. Under auto, the first that can, file by file."));

  private ReadOptions() {}

  private static Option<Long> number(String key, String meaning) {
    return Option.of(key(key).longType().noDefaultValue().withDescription(meaning));
  }

  private static Option<String> text(String key, String meaning) {
    return Option.of(key(key).stringType().noDefaultValue().withDescription(meaning));
  }

  /** How splits reach readers. */
  public enum SplitAssigner {
    SIMPLE
  }

  /** What a stream does with a snapshot that deletes or overwrites rows. */
  public enum NonAppends {
    FAIL("fail"),
    SKIP("appends-only"),
    CHANGELOG("changelog");

    private final String optionValue;

    NonAppends(String optionValue) {
      this.optionValue = optionValue;
    }

    @Override
    public String toString() {
      return optionValue;
    }
  }
}
