package dev.frazil.flink.internal.options;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;

/** All declared options, and the refusal of keys that were meant to be one of them. */
public final class KnownOptions {
  private static final String FRAZIL_PREFIX = "frazil.";
  private static final List<String> CONFIG_PREFIXES =
      List.of("connector.iceberg.", "table.exec.iceberg.");

  private static final Pattern KEY_OF_COLUMN = Pattern.compile("(?i).*?\\.columns?\\.(.+)");

  /** Options of Iceberg's own connector that have no counterpart, by the start of their keys. */
  private static final Map<String, String> REFUSED =
      Map.of(
          MaintenanceOptions.PREFIX + "lock.",
          "Maintenance needs no JDBC or ZooKeeper lock: a job runs one task at a time, and Iceberg validates each commit. Remove the option.");

  private static final List<Option<?>> OPTIONS =
      Stream.of(
              ReadOptions.class,
              LookupOptions.class,
              WriteOptions.class,
              MaintenanceOptions.class,
              IoOptions.class)
          .flatMap(holder -> declaredIn(holder).stream())
          .toList();

  private static final Set<String> KEYS =
      OPTIONS.stream().map(Option::key).collect(Collectors.toSet());

  private static final Set<String> CONFIG_KEYS =
      OPTIONS.stream().map(Option::configKey).filter(Objects::nonNull).collect(Collectors.toSet());

  private KnownOptions() {}

  /** Returns the options that a class declares as public constants, in their order. */
  public static List<Option<?>> declaredIn(Class<?> holder) {
    List<Option<?>> options = new ArrayList<>();
    for (Field field : holder.getFields()) {
      if (constant(field) instanceof Option<?> option) {
        options.add(option);
      }
    }
    return options;
  }

  static Object constant(Field field) {
    try {
      return field.get(null);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public static boolean isKnown(String key) {
    return KEYS.contains(key);
  }

  /** Refuses a value that its option cannot be read from. Other keys are passed over. */
  public static void checkValues(Map<String, String> values) {
    Map<String, String> known = new HashMap<>(values);
    known.keySet().retainAll(KEYS);
    OPTIONS.forEach(Options.of(known, new Configuration())::find);
  }

  private static boolean isFrazilKey(String key) {
    String lower = key.toLowerCase(Locale.ROOT);
    return lower.startsWith(FRAZIL_PREFIX) || lower.startsWith(MaintenanceOptions.PREFIX);
  }

  /** For hints and builders, where every key must be an option. */
  public static void refuseUnknown(Collection<String> keys) {
    for (String key : keys) {
      if (!isKnown(key)) {
        throw unknown(key, KEYS);
      }
    }
  }

  private static IllegalArgumentException unknown(String key, Collection<String> meant) {
    String advice =
        REFUSED.entrySet().stream()
            .filter(refused -> key.startsWith(refused.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .or(() -> Spelling.nearest(key, meant).map(KnownOptions::suggest))
            .or(
                () ->
                    OPTIONS.stream()
                        .filter(
                            option ->
                                key.equals(option.configKey())
                                    || key.equals(option.tableProperty()))
                        .findFirst()
                        .map(option -> suggest(option.key())))
            .orElse("See docs/options.md for all options.");
    return new IllegalArgumentException(
        "Unknown or unsupported option '%s'. %s".formatted(key, advice));
  }

  private static String suggest(String key) {
    return "Did you mean '%s'?".formatted(key);
  }

  /** For a table's properties, where foreign keys are welcome but a typo is not. */
  public static void refuseNearMisses(Collection<String> keys) {
    refuseNearMisses(keys, List.of());
  }

  /** The same, where the options of some holder classes may stand too. */
  public static void refuseNearMisses(Collection<String> keys, List<Class<?>> holders) {
    Set<String> known = new HashSet<>(KEYS);
    known.addAll(IcebergProperties.keys());
    holders.forEach(holder -> declaredIn(holder).forEach(option -> known.add(option.key())));
    for (String key : keys) {
      Matcher ofColumn = KEY_OF_COLUMN.matcher(key);
      if (ofColumn.matches()) {
        known.addAll(IcebergProperties.keysOfColumn(ofColumn.group(1)));
      }
    }
    refuseTypos(keys, known);
  }

  /** Flink's configuration serves others too, so only keys that are plainly ours are looked at. */
  static void refuseTyposInConfig(Collection<String> keys) {
    refuseTypos(
        keys.stream()
            .filter(key -> !isKnown(key))
            .filter(key -> isFrazilKey(key) || CONFIG_PREFIXES.stream().anyMatch(key::startsWith))
            .toList(),
        CONFIG_KEYS);
  }

  private static void refuseTypos(Collection<String> keys, Set<String> known) {
    for (String key : keys) {
      if (!known.contains(key) && (isFrazilKey(key) || Spelling.nearest(key, known).isPresent())) {
        throw unknown(key, known);
      }
    }
  }
}
