package dev.frazil.flink.source.internal.scan;

import static dev.frazil.flink.internal.options.ReadOptions.AS_OF_TIMESTAMP;
import static dev.frazil.flink.internal.options.ReadOptions.BRANCH;
import static dev.frazil.flink.internal.options.ReadOptions.CHANGES;
import static dev.frazil.flink.internal.options.ReadOptions.END_SNAPSHOT_ID;
import static dev.frazil.flink.internal.options.ReadOptions.END_TAG;
import static dev.frazil.flink.internal.options.ReadOptions.SNAPSHOT_ID;
import static dev.frazil.flink.internal.options.ReadOptions.STARTING_STRATEGY;
import static dev.frazil.flink.internal.options.ReadOptions.START_SNAPSHOT_ID;
import static dev.frazil.flink.internal.options.ReadOptions.START_SNAPSHOT_TIMESTAMP;
import static dev.frazil.flink.internal.options.ReadOptions.START_TAG;
import static dev.frazil.flink.internal.options.ReadOptions.STREAMING;
import static dev.frazil.flink.internal.options.ReadOptions.TAG;

import dev.frazil.flink.StartingStrategy;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.options.ReadOptions.NonAppends;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Which snapshots a source reads. */
public sealed interface SnapshotChoice extends Serializable {
  /** Returns the schema that rows have: a past one for time travel, else the table's. */
  default Schema schema(Table table) {
    return table.schema();
  }

  /** All rows of one snapshot. */
  record Whole(SnapshotName snapshot) implements SnapshotChoice {
    @Override
    public Schema schema(Table table) {
      Snapshot resolved = snapshot.resolve(table);
      return resolved == null || snapshot.isBranch(table)
          ? table.schema()
          : SnapshotUtil.schemaFor(table, resolved.snapshotId());
    }
  }

  /** The rows appended after one snapshot, or from the first if it is null, up to another. */
  record Between(@Nullable SnapshotName after, SnapshotName upTo) implements SnapshotChoice {}

  /**
   * A branch's snapshots, without end.
   *
   * @param start the snapshot that the strategy starts from, where it needs one
   */
  record Follow(
      SnapshotName branch,
      StartingStrategy strategy,
      @Nullable SnapshotName start,
      @Nullable Long startMillis)
      implements SnapshotChoice {}

  /** Reads the options, and refuses those that contradict each other. */
  static SnapshotChoice of(Options options) {
    refuseWith(options, START_SNAPSHOT_ID, START_TAG);
    refuseWith(options, END_SNAPSHOT_ID, END_TAG);
    SnapshotName branch =
        new SnapshotName.Ref(options.find(BRANCH).orElse(SnapshotRef.MAIN_BRANCH));
    Optional<SnapshotName> start = named(options, START_SNAPSHOT_ID, START_TAG);
    if (options.get(STREAMING)) {
      refuseWith(options, STREAMING, SNAPSHOT_ID, AS_OF_TIMESTAMP, TAG, END_SNAPSHOT_ID, END_TAG);
      return follow(options, branch, start.orElse(null));
    }
    if (options.find(START_SNAPSHOT_TIMESTAMP).isPresent()) {
      throw new IllegalArgumentException(
          "Option " + START_SNAPSHOT_TIMESTAMP.key() + " needs 'streaming'='true'");
    }
    for (Option<?> bound : List.of(START_SNAPSHOT_ID, START_TAG, END_SNAPSHOT_ID, END_TAG)) {
      refuseWith(options, bound, SNAPSHOT_ID, AS_OF_TIMESTAMP, TAG);
    }
    Optional<SnapshotName> end = named(options, END_SNAPSHOT_ID, END_TAG);
    if (start.isPresent() || end.isPresent()) {
      return new Between(start.orElse(null), end.orElse(branch));
    }
    refuseWith(options, AS_OF_TIMESTAMP, SNAPSHOT_ID, TAG, BRANCH);
    return new Whole(
        named(options, SNAPSHOT_ID, TAG)
            .or(() -> options.find(AS_OF_TIMESTAMP).map(SnapshotName.AsOf::new))
            .orElse(branch));
  }

  private static Follow follow(Options options, SnapshotName branch, @Nullable SnapshotName start) {
    refuseWith(options, START_SNAPSHOT_TIMESTAMP, START_SNAPSHOT_ID, START_TAG);
    Long startMillis = options.find(START_SNAPSHOT_TIMESTAMP).orElse(null);
    Optional<StartingStrategy> named = options.find(STARTING_STRATEGY);
    if (named.isEmpty() && start != null) {
      return new Follow(
          branch, StartingStrategy.INCREMENTAL_FROM_LATEST_SNAPSHOT_EXCLUSIVE, start, null);
    }
    StartingStrategy strategy =
        named.orElse(
            startMillis == null
                ? defaultStrategy(options)
                : StartingStrategy.INCREMENTAL_FROM_SNAPSHOT_TIMESTAMP);
    requireTogether(
        strategy,
        StartingStrategy.INCREMENTAL_FROM_SNAPSHOT_ID,
        start,
        "start-snapshot-id or start-tag");
    requireTogether(
        strategy,
        StartingStrategy.INCREMENTAL_FROM_SNAPSHOT_TIMESTAMP,
        startMillis,
        START_SNAPSHOT_TIMESTAMP.key());
    return new Follow(branch, strategy, start, startMillis);
  }

  /** A changelog that began later would retract rows that it never gave. */
  private static StartingStrategy defaultStrategy(Options options) {
    return options.get(CHANGES) == NonAppends.CHANGELOG
        ? StartingStrategy.TABLE_SCAN_THEN_INCREMENTAL
        : options.get(STARTING_STRATEGY);
  }

  private static void requireTogether(
      StartingStrategy chosen, StartingStrategy strategy, @Nullable Object value, String option) {
    if ((chosen == strategy) != (value != null)) {
      throw new IllegalArgumentException(
          value == null
              ? "The starting strategy %s needs %s".formatted(chosen, option)
              : "Option %s goes with the starting strategy %s, not %s"
                  .formatted(option, strategy, chosen));
    }
  }

  private static Optional<SnapshotName> named(
      Options options, Option<Long> id, Option<String> tag) {
    return options
        .find(id)
        .<SnapshotName>map(SnapshotName.Id::new)
        .or(() -> options.find(tag).map(SnapshotName.Ref::new));
  }

  private static void refuseWith(Options options, Option<?> option, Option<?>... others) {
    for (Option<?> other : others) {
      if (options.find(option).isPresent() && options.find(other).isPresent()) {
        throw new IllegalArgumentException(
            "Options %s and %s cannot be used together. Keep one of them."
                .formatted(option.key(), other.key()));
      }
    }
  }
}
