package dev.frazil.flink.internal.options;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.iceberg.actions.DeleteOrphanFiles.PrefixMismatchMode;

/** The options of table maintenance. */
public final class MaintenanceOptions {
  public static final String PREFIX = "flink-maintenance.";

  public static final Option<Long> RATE_LIMIT_SECONDS =
      declare(
          named("rate-limit-seconds").longType().defaultValue(60L),
          "Seconds between looks at whether a task is due.");

  public static final Option<Long> LOCK_CHECK_DELAY_SECONDS =
      declare(
          named("lock-check-delay-seconds").longType().defaultValue(30L),
          "Seconds between checks whether the last run has ended.");

  public static final Option<Integer> PARALLELISM =
      declare(
          named("parallelism").intType().noDefaultValue(),
          "Subtasks that rewrite files. By default as many as the sink has writers.");

  public static final Option<String> SLOT_SHARING_GROUP =
      declare(
          named("slot-sharing-group").stringType().noDefaultValue(),
          "Runs maintenance in slots of its own.");

  public static final Option<Boolean> REWRITE =
      declare(
          named("rewrite.enabled").booleanType().defaultValue(false),
          "Compact small files, files with many deleted rows, and files with equality deletes.");

  public static final Option<Integer> REWRITE_COMMITS =
      declare(
          named("rewrite.schedule.commit-count").intType().defaultValue(10),
          "Compact after this many commits.");

  public static final Option<Integer> REWRITE_FILES =
      declare(
          named("rewrite.schedule.data-file-count").intType().defaultValue(1000),
          "Compact after this many new data files.");

  public static final Option<MemorySize> REWRITE_BYTES =
      declare(
          named("rewrite.schedule.data-file-size")
              .memoryType()
              .defaultValue(MemorySize.parse("100 gb")),
          "Compact after this many bytes of new files.");

  public static final Option<Long> REWRITE_SECONDS =
      declare(
          named("rewrite.schedule.interval-second").longType().defaultValue(600L),
          "Compact after this many seconds.");

  public static final Option<Long> REWRITE_POSITION_DELETE_FILES =
      declare(
          ownSchedule("pos-delete-file-count").longType().noDefaultValue(),
          "Compact after this many new position delete files and deletion vectors.");

  public static final Option<Long> REWRITE_POSITION_DELETES =
      declare(
          ownSchedule("pos-delete-record-count").longType().noDefaultValue(),
          "Compact after this many rows have been deleted by position.");

  public static final Option<Long> REWRITE_EQUALITY_DELETE_FILES =
      declare(
          ownSchedule("eq-delete-file-count").longType().noDefaultValue(),
          "Compact, and fold equality deletes away, after this many new files of them.");

  public static final Option<Long> REWRITE_EQUALITY_DELETES =
      declare(
          ownSchedule("eq-delete-record-count").longType().noDefaultValue(),
          "Compact, and fold equality deletes away, after this many new ones.");

  public static final Option<MemorySize> REWRITE_MAX_BYTES =
      declare(
          named("rewrite.max-bytes").memoryType().noDefaultValue(),
          "Most bytes that one run compacts.");

  public static final Option<Boolean> PARTIAL_PROGRESS =
      declare(
          named("rewrite.partial-progress.enabled").booleanType().defaultValue(false),
          "Commit groups of files as they are done, even if others fail.");

  public static final Option<Integer> PARTIAL_PROGRESS_MAX_COMMITS =
      declare(
          named("rewrite.partial-progress.max-commits").intType().defaultValue(10),
          "Most commits of one run with partial progress.");

  public static final Option<MemorySize> TARGET_FILE_SIZE =
      declare(
          named("rewrite.target-file-size-bytes").memoryType().noDefaultValue(),
          "Size of compacted files. By default the table's write.target-file-size-bytes.");

  public static final Option<MemorySize> MIN_FILE_SIZE =
      declare(
          named("rewrite.min-file-size-bytes").memoryType().noDefaultValue(),
          "Smaller files are compacted. By default 75% of the target.");

  public static final Option<MemorySize> MAX_FILE_SIZE =
      declare(
          named("rewrite.max-file-size-bytes").memoryType().noDefaultValue(),
          "Larger files are split. By default 180% of the target.");

  public static final Option<Integer> MIN_INPUT_FILES =
      declare(
          named("rewrite.min-input-files").intType().defaultValue(5),
          "A partition with this many such files is compacted, whatever their size.");

  public static final Option<Integer> DELETE_FILE_THRESHOLD =
      declare(
          named("rewrite.delete-file-threshold").intType().noDefaultValue(),
          "A file with this many delete files is rewritten.");

  public static final Option<Double> DELETE_RATIO_THRESHOLD =
      declare(
          named("rewrite.delete-ratio-threshold").doubleType().defaultValue(0.3),
          "A file with this share of its rows deleted is rewritten.");

  public static final Option<Boolean> REWRITE_ALL =
      declare(
          named("rewrite.rewrite-all").booleanType().defaultValue(false), "Rewrite every file.");

  public static final Option<MemorySize> MAX_GROUP_SIZE =
      declare(
          named("rewrite.max-file-group-size-bytes")
              .memoryType()
              .defaultValue(MemorySize.parse("100 gb")),
          "Most bytes that are committed, or fail, together.");

  public static final Option<Long> MAX_GROUP_FILES =
      declare(
          named("rewrite.max-file-group-input-files").longType().noDefaultValue(),
          "Most files that are committed, or fail, together.");

  public static final Option<Integer> MAX_FILES =
      declare(
          named("rewrite.max-files-to-rewrite").intType().noDefaultValue(),
          "Most files that one run compacts.");

  public static final Option<Boolean> CONVERT =
      declare(
          named("convert-equality-deletes.enabled").booleanType().defaultValue(false),
          "Rewrite the files to which equality deletes apply, and remove those deletes.");

  public static final Option<String> CONVERT_TARGET_BRANCH =
      declare(
          named("convert-equality-deletes.target-branch").stringType().noDefaultValue(),
          "There is no staging branch, so any but the branch that the job works on is refused.");

  public static final Option<Integer> CONVERT_COMMITS =
      declare(
          named("convert-equality-deletes.schedule.commit-count").intType().defaultValue(1),
          "Fold equality deletes away after this many commits.");

  public static final Option<Long> CONVERT_SECONDS =
      declare(
          named("convert-equality-deletes.schedule.interval-second").longType().noDefaultValue(),
          "Fold equality deletes away after this many seconds.");

  public static final Option<Boolean> EXPIRE =
      declare(
          named("expire-snapshots.enabled").booleanType().defaultValue(false),
          "Expire old snapshots, and delete the files that only they use.");

  public static final Option<Integer> EXPIRE_COMMITS =
      declare(
          named("expire-snapshots.schedule.commit-count").intType().defaultValue(10),
          "Expire after this many commits.");

  public static final Option<Long> EXPIRE_SECONDS =
      declare(
          named("expire-snapshots.schedule.interval-second").longType().defaultValue(3600L),
          "Expire after this many seconds.");

  public static final Option<Long> MAX_SNAPSHOT_AGE_SECONDS =
      declare(
          named("expire-snapshots.max-snapshot-age-seconds").longType().noDefaultValue(),
          "Older snapshots expire. By default the table's history.expire.max-snapshot-age-ms.");

  public static final Option<Integer> RETAIN_LAST =
      declare(
          named("expire-snapshots.retain-last").intType().noDefaultValue(),
          "Snapshots kept whatever their age. By default the table's history.expire.min-snapshots-to-keep.");

  public static final Option<Integer> EXPIRE_DELETE_BATCH =
      declare(
          named("expire-snapshots.delete-batch-size").intType().defaultValue(1000),
          "Files deleted with one call.");

  public static final Option<Boolean> CLEAN_METADATA =
      declare(
          named("expire-snapshots.clean-expired-metadata").booleanType().defaultValue(true),
          "Also drop schemas and partition specs that nothing uses.");

  public static final Option<Integer> EXPIRE_THREADS =
      declare(
          named("expire-snapshots.planning-worker-pool-size").intType().noDefaultValue(),
          "Threads that read manifests. By default table.exec.iceberg.worker-pool-size.");

  public static final Option<Boolean> ORPHANS =
      declare(
          named("delete-orphan-files.enabled").booleanType().defaultValue(false),
          "Delete files under the table's location that no snapshot uses.");

  public static final Option<Long> ORPHAN_SECONDS =
      declare(
          named("delete-orphan-files.schedule.interval-second").longType().defaultValue(3600L),
          "Look for orphans after this many seconds.");

  public static final Option<Long> ORPHAN_MIN_AGE_SECONDS =
      declare(
          named("delete-orphan-files.min-age-seconds").longType().defaultValue(259200L),
          "Younger files are left alone, since another writer may yet commit them.");

  public static final Option<Integer> ORPHAN_DELETE_BATCH =
      declare(
          named("delete-orphan-files.delete-batch-size").intType().defaultValue(1000),
          "Files deleted with one call.");

  public static final Option<String> ORPHAN_LOCATION =
      declare(
          named("delete-orphan-files.location").stringType().noDefaultValue(),
          "The folder to look in. By default the table's location.");

  public static final Option<Boolean> PREFIX_LISTING =
      declare(
          named("delete-orphan-files.use-prefix-listing").booleanType().defaultValue(true),
          "Files are always listed through the table's FileIO, so false is refused.");

  public static final Option<String> EQUAL_SCHEMES =
      declare(
          named("delete-orphan-files.equal-schemes").stringType().defaultValue("s3n=s3,s3a=s3"),
          "Schemes that name the same files, as pairs a=b with commas between.");

  public static final Option<String> EQUAL_AUTHORITIES =
      declare(
          named("delete-orphan-files.equal-authorities").stringType().defaultValue(""),
          "The same for hosts and buckets.");

  public static final Option<PrefixMismatchMode> PREFIX_MISMATCH =
      declare(
          named("delete-orphan-files.prefix-mismatch-mode")
              .enumType(PrefixMismatchMode.class)
              .defaultValue(PrefixMismatchMode.ERROR),
          "What to do with a file that the table knows under another scheme or host.");

  public static final Option<Integer> ORPHAN_THREADS =
      declare(
          named("delete-orphan-files.planning-worker-pool-size").intType().noDefaultValue(),
          "Threads that read manifests. By default table.exec.iceberg.worker-pool-size.");

  public static final Option<Boolean> COMPACTION_ENABLED =
      declare(
          ConfigOptions.key("compaction-enabled").booleanType().defaultValue(false),
          "The older name of flink-maintenance.rewrite.enabled.");

  private MaintenanceOptions() {}

  private static ConfigOptions.OptionBuilder named(String key) {
    return ConfigOptions.key(PREFIX + key);
  }

  private static ConfigOptions.OptionBuilder ownSchedule(String key) {
    return ConfigOptions.key("frazil.maintenance.rewrite.schedule." + key);
  }

  private static <T> Option<T> declare(ConfigOption<T> option, String meaning) {
    return Option.everywhere(option.withDescription(meaning));
  }
}
