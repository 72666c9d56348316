package dev.frazil.flink.sql.internal.table;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.frazil.flink.internal.options.Option;

/** The options of CREATE TABLE and ALTER TABLE that never become table properties. */
public final class DefinitionOptions {
  public static final Option<String> PARTITIONING =
      text("partitioning", "The partition spec, as in day(ts), bucket(16, id).");

  public static final Option<String> SORT_ORDER =
      text("sort-order", "The sort order, as in ts DESC NULLS FIRST, id.");

  public static final Option<String> LOCATION =
      text("location", "The folder of the table's new files. By default, the catalog's choice.");

  public static final Option<String> CURRENT_SNAPSHOT_ID =
      text("current-snapshot-id", "ALTER TABLE: roll main back or forward to this snapshot.");

  public static final Option<String> CHERRY_PICK_SNAPSHOT_ID =
      text("cherry-pick-snapshot-id", "ALTER TABLE: apply this snapshot's changes to main.");

  private DefinitionOptions() {}

  private static Option<String> text(String key, String meaning) {
    return Option.of(key(key).stringType().noDefaultValue().withDescription(meaning));
  }
}
