package dev.frazil.flink.internal.options;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What options are given for, and which of them have an effect there. */
public enum OptionUse {
  READ("reading"),
  WRITE("writing"),
  MAINTAIN("maintaining");

  private final String action;

  OptionUse(String action) {
    this.action = action;
  }

  /** Refuses keys that are no options, or that would have no effect. */
  public void check(Collection<String> keys) {
    KnownOptions.refuseUnknown(keys);
    Set<String> others = new TreeSet<>(keys);
    others.removeAll(keys());
    if (!others.isEmpty()) {
      throw new IllegalArgumentException(
          "The options %s do not apply to %s a table. Remove them.".formatted(others, action));
    }
  }

  /** Returns those of a table's options that have an effect. */
  public Map<String, String> among(Map<String, String> tableOptions) {
    Map<String, String> options = new HashMap<>(tableOptions);
    options.keySet().retainAll(keys());
    return options;
  }

  private Set<String> keys() {
    List<Option<?>> options = KnownOptions.declaredIn(IoOptions.class);
    if (this == READ) {
      options.addAll(KnownOptions.declaredIn(ReadOptions.class));
      options.addAll(KnownOptions.declaredIn(LookupOptions.class));
    } else {
      options.addAll(KnownOptions.declaredIn(MaintenanceOptions.class));
      // Compaction reads and writes files too.
      options.addAll(
          List.of(
              ReadOptions.ENGINE,
              WriteOptions.ENGINE,
              WriteOptions.MEMORY_BUDGET,
              WriteOptions.BRANCH));
    }
    if (this == WRITE) {
      options.addAll(KnownOptions.declaredIn(WriteOptions.class));
    }
    return options.stream().map(Option::key).collect(Collectors.toSet());
  }
}
