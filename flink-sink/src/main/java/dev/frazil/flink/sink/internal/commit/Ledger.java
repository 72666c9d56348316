package dev.frazil.flink.sink.internal.commit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * A table's record of the commits that have landed. It is kept in table properties, which outlive
 * snapshots: {@code frazil.run.<run>.<highest checkpoint>} holds that commit's time, and {@code
 * frazil.run.pruned.<time>} says up to when runs have been forgotten.
 *
 * <p>The numbers are in the keys because a REST catalog lets commits to different branches change
 * properties side by side. This way a stale removal or update cannot undo a newer entry.
 */
public final class Ledger {
  public static final String PREFIX = "frazil.run.";

  private static final String PRUNED = "pruned";
  private static final Pattern KEY = Pattern.compile(Pattern.quote(PREFIX) + "([^.]+)\\.(\\d+)");

  private final TableMetadata metadata;
  private final List<Entry> entries = new ArrayList<>();

  enum Verdict {
    LANDED,
    NOT_LANDED,
    FORGOTTEN
  }

  private record Entry(String run, long number, long timeMillis) {
    String key() {
      return PREFIX + run + "." + number;
    }
  }

  Ledger(TableMetadata metadata) {
    this.metadata = metadata;
    metadata
        .properties()
        .forEach(
            (key, value) -> {
              Matcher parts = KEY.matcher(key);
              if (parts.matches()) {
                entries.add(parse(parts, value));
              }
            });
  }

  private static Entry parse(Matcher key, String value) {
    try {
      return new Entry(key.group(1), Long.parseLong(key.group(2)), Long.parseLong(value));
    } catch (NumberFormatException e) {
      throw new IllegalStateException(
          "Table property %s records a commit and must hold a time in milliseconds, but holds '%s'"
              .formatted(key.group(), value),
          e);
    }
  }

  Verdict lookUp(CommitId id) {
    OptionalLong highest = highest(id.run().toString());
    if (highest.isPresent()) {
      return id.checkpoint() <= highest.getAsLong() ? Verdict.LANDED : Verdict.NOT_LANDED;
    }
    if (metadata.snapshots().stream().anyMatch(snapshot -> covers(snapshot, id))) {
      return Verdict.LANDED;
    }
    // Both times come from the same run's clock, if the run was pruned at all.
    return id.timeMillis() <= highest(PRUNED).orElse(Long.MIN_VALUE)
        ? Verdict.FORGOTTEN
        : Verdict.NOT_LANDED;
  }

  private static boolean covers(Snapshot snapshot, CommitId id) {
    Map<String, String> summary = snapshot.summary();
    return summary != null
        && id.run().toString().equals(summary.get(SummaryKeys.RUN_ID))
        && Long.parseLong(summary.getOrDefault(SummaryKeys.CHECKPOINT_ID, "-1")) >= id.checkpoint();
  }

  private OptionalLong highest(String run) {
    return entries.stream().filter(entry -> entry.run().equals(run)).mapToLong(Entry::number).max();
  }

  /** Returns the metadata with the commit on record, and with no more than so many runs. */
  TableMetadata with(CommitId id, int retainedRuns) {
    String run = id.run().toString();
    List<Entry> added = new ArrayList<>(List.of(new Entry(run, id.checkpoint(), id.timeMillis())));
    List<Entry> forgotten =
        entries.stream()
            .filter(entry -> !entry.run().equals(run) && !entry.run().equals(PRUNED))
            .sorted(Comparator.comparingLong(Entry::timeMillis).reversed())
            .skip(retainedRuns - 1L)
            .toList();
    if (!forgotten.isEmpty()) {
      long until = Math.max(forgotten.get(0).timeMillis(), highest(PRUNED).orElse(0));
      added.add(new Entry(PRUNED, until, until));
    }

    Set<String> removals = new HashSet<>();
    Map<String, String> updates = new HashMap<>();
    forgotten.forEach(entry -> removals.add(entry.key()));
    for (Entry entry : added) {
      updates.put(entry.key(), Long.toString(entry.timeMillis()));
      entries.stream()
          .filter(old -> old.run().equals(entry.run()) && old.number() < entry.number())
          .forEach(old -> removals.add(old.key()));
    }
    return TableMetadata.buildFrom(metadata)
        .removeProperties(removals)
        .setProperties(updates)
        .build();
  }
}
