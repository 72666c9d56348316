package dev.frazil.flink.internal.options;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** All declared options, and the refusal of keys that were meant to be one of them. */
public final class KnownOptions {
  private static final String FRAZIL_PREFIX = "frazil.";
  private static final int CHARACTERS_PER_TYPO = 6;
  private static final int MAX_TYPOS = 2;

  /** Options of Iceberg's own connector that have no counterpart, by the start of their keys. */
  private static final Map<String, String> REFUSED =
      Map.of(
          MaintenanceOptions.PREFIX + "lock.",
          "Maintenance needs no JDBC or ZooKeeper lock: a job runs one task at a time, and Iceberg validates each commit. Remove the option.",
          MaintenanceOptions.PREFIX + "convert-equality-deletes.",
          "Compaction folds equality deletes away. Use "
              + MaintenanceOptions.REWRITE.key()
              + " with "
              + MaintenanceOptions.DELETE_FILE_THRESHOLD.key()
              + ".");

  private static final Set<String> KEYS =
      List.of(ReadOptions.class, WriteOptions.class, MaintenanceOptions.class, IoOptions.class)
          .stream()
          .flatMap(holder -> declaredIn(holder).stream())
          .map(Option::key)
          .collect(Collectors.toCollection(TreeSet::new));

  private KnownOptions() {}

  /** Returns the options that a class declares as public constants, in their order. */
  public static List<Option<?>> declaredIn(Class<?> holder) {
    List<Option<?>> options = new ArrayList<>();
    for (Field field : holder.getFields()) {
      try {
        if (field.get(null) instanceof Option<?> option) {
          options.add(option);
        }
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return options;
  }

  public static boolean isKnown(String key) {
    return KEYS.contains(key);
  }

  static boolean isFrazilKey(String key) {
    String lower = key.toLowerCase(Locale.ROOT);
    return lower.startsWith(FRAZIL_PREFIX) || lower.startsWith(MaintenanceOptions.PREFIX);
  }

  /** For hints and builders, where every key must be an option. */
  public static void refuseUnknown(Collection<String> keys) {
    for (String key : keys) {
      if (!isKnown(key)) {
        throw new IllegalArgumentException(
            "Unknown or unsupported option '%s'. %s".formatted(key, advice(key)));
      }
    }
  }

  private static String advice(String key) {
    return REFUSED.entrySet().stream()
        .filter(refused -> key.startsWith(refused.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(() -> nearest(key).map("Did you mean '%s'?"::formatted))
        .orElse("See docs/options.md for all options.");
  }

  /** For table and catalog properties, where foreign keys are welcome but a typo is not. */
  public static void refuseNearMisses(Collection<String> keys) {
    refuseUnknown(
        keys.stream().filter(key -> isFrazilKey(key) || nearest(key).isPresent()).toList());
  }

  private static Optional<String> nearest(String key) {
    String typed = letters(key);
    return KEYS.stream()
        .filter(
            known -> {
              String meant = letters(known);
              int typos = Math.min(MAX_TYPOS, meant.length() / CHARACTERS_PER_TYPO);
              return Math.abs(typed.length() - meant.length()) <= typos
                  && distance(typed, meant) <= typos;
            })
        .min(Comparator.comparingInt(known -> distance(typed, letters(known))));
  }

  private static String letters(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
