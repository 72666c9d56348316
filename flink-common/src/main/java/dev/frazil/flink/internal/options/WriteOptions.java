package dev.frazil.flink.internal.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.frazil.engine.internal.EngineChoice;
import java.time.Duration;
import org.apache.flink.configuration.MemorySize;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableProperties;

/** The sink's options. */
public final class WriteOptions {
  /** How range distribution learns where the rows lie. */
  public enum StatisticsType {
    AUTO,
    MAP,
    SKETCH
  }

  /** What to do with a restored commit that the table no longer has a record of. */
  public enum OnUnknownCommit {
    FAIL,
    COMMIT,
    SKIP
  }

  /** What to do with a commit that has not landed, and some of whose files are gone. */
  public enum OnMissingFiles {
    FAIL,
    SKIP
  }

  /** How a keyed write stores that older rows are gone. */
  public enum UpsertDeletes {
    POSITION,
    EQUALITY
  }

  public static final Option<FileFormat> FORMAT =
      Option.of(
              key("write-format")
                  .enumType(FileFormat.class)
                  .defaultValue(FileFormat.PARQUET)
                  .withDescription("The format of data files. An engine must support it."))
          .inConfig("")
          .orTableProperty(TableProperties.DEFAULT_FILE_FORMAT);

  public static final Option<Long> TARGET_FILE_SIZE_BYTES =
      Option.of(
              key("target-file-size-bytes")
                  .longType()
                  .defaultValue(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT)
                  .withDescription("The size at which a writer starts a new file."))
          .inConfig("")
          .orTableProperty(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES);

  public static final Option<Boolean> UPSERT =
      Option.of(
              key("upsert-enabled")
                  .booleanType()
                  .defaultValue(false)
                  .withDescription(
                      "The input is an upsert stream: its -U rows are passed over, and not taken for deletes. It needs a key, with which a row replaces the one before it anyway."))
          .inConfig("")
          .orTableProperty(TableProperties.UPSERT_ENABLED);

  public static final Option<UpsertDeletes> UPSERT_DELETES =
      Option.everywhere(
          key("frazil.upsert.deletes")
              .enumType(UpsertDeletes.class)
              .defaultValue(UpsertDeletes.POSITION)
              .withDescription(
                  "How a keyed write deletes older rows: by position, which every engine reads, or by equality, which needs no key index and slows every reader."));

  public static final Option<Boolean> OVERWRITE =
      Option.of(
              key("overwrite-enabled")
                  .booleanType()
                  .defaultValue(false)
                  .withDescription("Replaces the partitions written, at the end of the input."))
          .inConfig("");

  public static final Option<DistributionMode> DISTRIBUTION_MODE =
      Option.of(
              key("distribution-mode")
                  .enumType(DistributionMode.class)
                  .defaultValue(DistributionMode.NONE)
                  .withDescription(
                      "How rows reach the writers: as they come, by partition, or by ranges of"
                          + " the sort order."))
          .inConfig("")
          .orTableProperty(TableProperties.WRITE_DISTRIBUTION_MODE);

  public static final Option<StatisticsType> RANGE_STATISTICS =
      Option.of(
              key("range-distribution-statistics-type")
                  .enumType(StatisticsType.class)
                  .defaultValue(StatisticsType.AUTO)
                  .withDescription(
                      "Map counts every sort key, Sketch samples them, and Auto counts up to"
                          + " 10,000 keys and then samples."))
          .inConfig("");

  public static final Option<Double> RANGE_BASE_WEIGHT =
      Option.of(
              key("range-distribution-sort-key-base-weight")
                  .doubleType()
                  .defaultValue(0.0)
                  .withDescription(
                      "The least weight of a counted sort key, in percent of one writer's share."
                          + " It keeps one writer from getting all the rare keys."))
          .inConfig("");

  public static final Option<String> COMPRESSION_CODEC =
      Option.of(
              key("compression-codec")
                  .stringType()
                  .noDefaultValue()
                  .withDescription("Overrides the table's write.<format>.compression-codec."))
          .inConfig("");

  public static final Option<String> COMPRESSION_LEVEL =
      Option.of(
              key("compression-level")
                  .stringType()
                  .noDefaultValue()
                  .withDescription("Overrides the table's write.<format>.compression-level."))
          .inConfig("");

  public static final Option<String> COMPRESSION_STRATEGY =
      Option.of(
              key("compression-strategy")
                  .stringType()
                  .noDefaultValue()
                  .withDescription("Overrides the table's write.orc.compression-strategy."))
          .inConfig("");

  public static final Option<Integer> PARALLELISM =
      Option.of(
          key("write-parallelism")
              .intType()
              .noDefaultValue()
              .withDescription("The number of writers. By default, the input's parallelism."));

  public static final Option<String> BRANCH =
      Option.of(
          key("branch")
              .stringType()
              .defaultValue(SnapshotRef.MAIN_BRANCH)
              .withDescription("The branch to commit to. A new one starts from main."));

  public static final Option<String> UID_SUFFIX =
      Option.of(
          key("uid-suffix")
              .stringType()
              .defaultValue("")
              .withDescription("Tells the sink's state from that of the job's other sinks."));

  public static final Option<Duration> TABLE_REFRESH_INTERVAL =
      Option.of(
              key("table-refresh-interval")
                  .durationType()
                  .noDefaultValue()
                  .withDescription(
                      "After this time, the sink's tasks load the table again at a checkpoint, for"
                          + " new credentials and write properties. By default, never."))
          .inConfig("");

  public static final Option<Boolean> SHRED_VARIANTS =
      Option.of(
              key("shred-variants")
                  .booleanType()
                  .defaultValue(false)
                  .withDescription(
                      "Shreds variant columns in Parquet, through the iceberg engine."))
          .orTableProperty(TableProperties.PARQUET_SHRED_VARIANTS);

  public static final Option<Integer> VARIANT_INFERENCE_BUFFER_SIZE =
      Option.of(
              key("variant-inference-buffer-size")
                  .intType()
                  .defaultValue(TableProperties.PARQUET_VARIANT_BUFFER_SIZE_DEFAULT)
                  .withDescription("Rows sampled to choose how variants are shredded."))
          .orTableProperty(TableProperties.PARQUET_VARIANT_BUFFER_SIZE);

  public static final Option<Integer> MAX_EMPTY_COMMITS =
      Option.everywhere(
          key("flink.max-continuous-empty-commits")
              .intType()
              .defaultValue(10)
              .withDescription(
                  "So many checkpoints in a row without rows make an empty snapshot."));

  public static final Option<String> MANIFESTS_LOCATION =
      Option.everywhere(
          key("flink.manifests.location")
              .stringType()
              .noDefaultValue()
              .withDescription(
                  "Where lists of files wait for their commit. By default, the metadata folder."));

  public static final Option<String> ENGINE =
      Option.everywhere(
          key("frazil.write.engine")
              .stringType()
              .defaultValue(EngineChoice.AUTO)
              .withDescription("The engine that writes files. Under auto, the first that can."));

  public static final Option<MemorySize> MEMORY_BUDGET =
      Option.everywhere(
          key("frazil.write.memory-budget")
              .memoryType()
              .defaultValue(MemorySize.ofMebiBytes(128))
              .withDescription("The heap for one writer's open files, over all partitions."));

  public static final Option<Integer> RETAINED_RUNS =
      Option.everywhere(
          key("frazil.commit.retained-runs")
              .intType()
              .defaultValue(1000)
              .withDescription(
                  "How many runs of sinks the table remembers, at one property each. Every start,"
                      + " restore and batch insert that commits is a run."));

  // These two can lose or repeat rows, so no table property turns them on for every job.
  public static final Option<OnUnknownCommit> ON_UNKNOWN_COMMIT =
      Option.of(
              key("frazil.commit.on-unknown")
                  .enumType(OnUnknownCommit.class)
                  .defaultValue(OnUnknownCommit.FAIL)
                  .withDescription(
                      "For a restored commit whose run the table has forgotten: fail, commit it"
                          + " (rows may repeat) or skip it (rows may be lost)."))
          .inConfig("");

  public static final Option<OnMissingFiles> ON_MISSING_FILES =
      Option.of(
              key("frazil.commit.on-missing-files")
                  .enumType(OnMissingFiles.class)
                  .defaultValue(OnMissingFiles.FAIL)
                  .withDescription(
                      "For a pending commit some of whose files are gone: fail, or skip those"
                          + " files and lose their rows."))
          .inConfig("");

  private WriteOptions() {}
}
